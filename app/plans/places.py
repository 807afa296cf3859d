"""The ways in which a plan gives a place."""

import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from skygram.engine.errors import InputError, did_you_mean
from skygram.engine.plan import Point
from skygram.engine.plane import Plane
from skygram.engine.recording import Recording
from skygram.engine.units import ANGLE, LENGTH, UNITS, Dimension
from skygram.plans.roles import labels, matches

ONE_SITE = 1_000.0
"""Objects of one name that lie within so many metres of their centre are one place."""

_FORMS = ({"lat", "lon"}, {"x_m", "y_m"}, {"object"}, {"bearing", "range"})
_HINT = 'Write { lat = 36.2, lon = -115.0 }, { object = "Depot" } or { bearing = 270, range = "40 nm" }.'


def point(place: object, recording: Recording, side: str) -> Point:
    if not isinstance(place, dict):
        raise InputError("expected a table in braces", hint=_HINT)
    known = {"radius"}.union(*_FORMS)
    for key in place:
        if key not in known:
            raise InputError(f"unknown key '{key}'", hint=did_you_mean(key, known))
    if place.keys() - {"radius"} not in _FORMS:
        raise InputError(f"{' and '.join(place) or 'nothing'} will not fix a place", hint=_HINT)
    if "object" in place:
        x, y = _of_object(str(place["object"]), recording)
    elif "bearing" in place:
        x, y = _from_bullseye(place, recording, side)
    else:
        x, y = _coordinates(place, recording)
    return Point(x, y, _quantity(place, "radius", LENGTH) if "radius" in place else None)


def _coordinates(place: Mapping[str, Any], recording: Recording) -> tuple[float, float]:
    if recording.geographic != ("lat" in place):
        raise InputError(f"this recording's positions are {'lat and lon' if recording.geographic else 'x_m and y_m'}")
    if recording.geographic:
        return _number(place, "lon", 180), _number(place, "lat", 90)
    return _number(place, "x_m", 10**9), _number(place, "y_m", 10**9)


def _of_object(pattern: str, recording: Recording) -> tuple[float, float]:
    names = {track: [*labels(track), track.properties.get("Name", "")] for track in recording.tracks}
    found = [track for track in names if track.kind != "weapon" and matches(pattern, names[track])]
    if not found:
        known = {track.name or track.id for track in names if track.kind in ("ground", "other")}
        raise InputError(f"no object is called '{pattern}'", hint=did_you_mean(pattern, known))
    plane = Plane.around(recording)
    x, y = plane.project(*np.array([track.position[0, :2] for track in found]).T)
    if np.hypot(x - x.mean(), y - y.mean()).max() > ONE_SITE:
        choices = [f'"{track.id}" at {track.position[0, 1]:.4f}, {track.position[0, 0]:.4f}' for track in found[:6]]
        raise InputError(f"{len(found)} objects are called '{pattern}'", hint=f"Give one's id: {'; '.join(choices)}.")
    first, second = plane.unproject(x.mean(keepdims=True), y.mean(keepdims=True))
    return float(first[0]), float(second[0])


def _from_bullseye(place: Mapping[str, Any], recording: Recording, side: str) -> tuple[float, float]:
    """The bearing is from true north."""
    marks = [track for track in recording.tracks if "Bullseye" in track.properties.get("Type", "")]
    own = [track for track in marks if track.side == side] or marks
    if len({tuple(track.position[0, :2]) for track in own}) != 1:
        raise InputError(f"the recording has no single bullseye for {side}", hint="Give lat and lon instead.")
    bare = not isinstance(place["bearing"], str)
    bearing = math.radians(_number(place, "bearing", 360)) if bare else _quantity(place, "bearing", ANGLE)
    reach = _quantity(place, "range", LENGTH)
    x, y = map(float, own[0].position[0, :2])
    if not recording.geographic:
        return x + reach * math.sin(bearing), y + reach * math.cos(bearing)
    import pyproj

    longitude, latitude, _ = pyproj.Geod(ellps="WGS84").fwd(x, y, math.degrees(bearing), reach)
    return longitude, latitude


def _number(place: Mapping[str, Any], key: str, limit: int) -> float:
    value = place[key]
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) <= limit:
        raise InputError(f"{key} must be a number from -{limit} to {limit}, not {value!r}")
    return float(value)


def _quantity(place: Mapping[str, Any], key: str, dimension: Dimension) -> float:
    """A bare number is refused: a pilot would mean miles, and a programmer metres."""
    units = [unit for unit, (_, measures) in UNITS.items() if measures == dimension]
    found = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) *(\w+)", str(place[key]).strip().lower())
    if not found or found[2] not in units:
        raise InputError(f"{key} must be a number and a unit, not {place[key]!r}", hint=f"Units: {', '.join(units)}.")
    return float(found[1]) * UNITS[found[2]][0]
