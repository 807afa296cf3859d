"""Telling which tracks of two files are one object.

The tolerances are those of position feeds: how far two honest reports of one object can differ.
"""

from collections import defaultdict
from enum import IntEnum

import numpy as np
from attrs import frozen

from skygram.engine.arrays import Floats, Ints
from skygram.engine.recording import Recording, Track

_EARTH_RADIUS = 6_371_000.0
_NAMES = ("ICAO24", "Registration", "CallSign", "Pilot")
_PROBES = 48
_SCATTER = 400.0
"""Metres. The median distance between two views of an object, noise included."""
_LONGEST_LAG = 120.0
_LEAST_LAG = 0.2
_SLACK = 2.0
"""Seconds by which two files may differ on when an object exists."""


class Identity(IntEnum):
    """What two tracks' labels say."""

    DIFFERENT = 0
    UNKNOWN = 1
    SAME_ID = 2
    SAME_NAME = 3


# The steady offset, across and in height, that is still one object. Unnamed tracks get less than a wingspan or two,
# so that a wingman stays apart; named ones get the difference between pressure and satellite heights.
_OFFSET = {Identity.UNKNOWN: (15.0, 100.0), Identity.SAME_ID: (50.0, 600.0), Identity.SAME_NAME: (_SCATTER, 1000.0)}


@frozen(eq=False)
class View:
    """A track with its places in metres on a sphere, where neither the antimeridian nor a pole is special."""

    track: Track
    places: Floats
    end: float
    scale: float
    """The share of the tolerances that applies. Plain coordinates may be of walkers, so theirs go by speed."""

    @property
    def begin(self) -> float:
        return float(self.track.time[0])

    @property
    def outline(self) -> Floats:
        return self.places[:: 1 + len(self.places) // _PROBES]

    def at(self, times: Floats) -> Floats:
        return np.stack([np.interp(times, self.track.time, axis) for axis in self.places.T], axis=-1)


def views_of(recording: Recording) -> list[View]:
    scale, end = 1.0 if recording.geographic else _scale(recording), recording.end
    views = []
    for track in recording.tracks:
        stands = recording.persistent and len(track.time) == 1
        last = (end if track.removed is None else track.removed) if stands else float(track.time[-1])
        views.append(View(track, _places(track.position, recording.geographic), last, scale))
    return views


def clock_lag(ours: list[View], theirs: list[View]) -> float:
    """How late the second file's clock is, judged by the longest-lived aircraft that both files show."""
    aircraft = [index for index, view in enumerate(theirs) if view.track.kind == "aircraft"]
    longest = sorted(aircraft, key=lambda index: theirs[index].begin - theirs[index].end)[:12]
    lags = []
    for index, near in zip(longest, _neighbours(ours, [theirs[index] for index in longest], _LONGEST_LAG), strict=True):
        fits = [fit for known in near if (fit := _lag(ours[known], theirs[index]))]
        lags += [min(fits)[2]] if fits else []
    if not lags:
        return 0.0
    lag = float(np.sort(lags)[len(lags) // 2])
    agreed = 2 * np.count_nonzero(np.abs(np.array(lags) - lag) < 1) > len(lags)
    return round(lag, 2) if agreed and abs(lag) >= _LEAST_LAG else 0.0


def coinciding(ours: list[View], theirs: list[View]) -> list[tuple[int, int]]:
    """The pairs of indices that are one object, best first. No track is paired with two that exist at once."""
    ranked = []
    for other, near in enumerate(_neighbours(ours, theirs, _SLACK)):
        for own in near.tolist():
            identity = _identity(ours[own].track, theirs[other].track)
            if (distance := _distance(ours[own], theirs[other], identity, 0.0)) is not None:
                ranked.append((-identity, distance, own, other))
    pairs: list[tuple[int, int]] = []
    of_own: dict[int, list[View]] = defaultdict(list)
    of_other: dict[int, list[View]] = defaultdict(list)
    for *_, own, other in sorted(ranked):
        if not _at_once(theirs[other], of_own[own]) and not _at_once(ours[own], of_other[other]):
            pairs.append((own, other))
            of_own[own].append(theirs[other])
            of_other[other].append(ours[own])
    return pairs


def continuing(ours: list[View], theirs: list[View], paired: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The pairs in which the second file carries on, under the same id or name, a track that the first left off."""
    own_taken, other_taken = {own for own, _ in paired}, {other for _, other in paired}
    pairs = []
    for own, other in _namesakes(ours, theirs):
        before, after = ours[own], theirs[other]
        if own in own_taken or other in other_taken or before.track.removed is not None:
            continue
        pause = after.begin - before.track.time[-1]
        reach = _SCATTER * before.scale + 2 * pause * max(
            _speed(before.track, before.places), _speed(after.track, after.places)
        )
        if pause >= 0 and np.linalg.norm(after.places[0] - before.places[-1]) <= reach:
            pairs.append((own, other))
            own_taken.add(own)
            other_taken.add(other)
    return pairs


def diverging(ours: list[View], theirs: list[View], paired: list[tuple[int, int]]) -> list[str]:
    """The aircraft that are in both files at once and do not coincide, as when a mission is flown again.

    Ids clash by chance, so one that is shared counts only if both tracks also start at the same place and time.
    """
    fused = {other for _, other in paired}
    strays = {}
    for own, other in _namesakes(ours, theirs):
        one, two = ours[own], theirs[other]
        if other in fused or two.track.kind != "aircraft" or not _at_once(one, [two]):
            continue
        apart = np.linalg.norm(one.places[0] - two.places[0])
        same_start = abs(one.begin - two.begin) < _SLACK and apart < _OFFSET[Identity.UNKNOWN][0] * one.scale
        if same_start or _identity(one.track, two.track) == Identity.SAME_NAME:
            strays[other] = two.track.name or two.track.id
    return list(strays.values())


def _identity(one: Track, other: Track) -> Identity:
    if one.kind != other.kind and "Type" in one.properties and "Type" in other.properties:
        return Identity.DIFFERENT
    for key in _NAMES:
        if key in one.properties and key in other.properties:
            same = one.properties[key].casefold() == other.properties[key].casefold()
            return Identity.SAME_NAME if same else Identity.DIFFERENT
    if _aliases(one) & _aliases(other) - ({one.id.casefold()} & {other.id.casefold()}):
        return Identity.SAME_NAME
    return Identity.SAME_ID if one.id.casefold() == other.id.casefold() else Identity.UNKNOWN


def _aliases(track: Track) -> set[str]:
    return {
        name.casefold() for name in (track.id, *(track.properties[key] for key in _NAMES if key in track.properties))
    }


def _namesakes(ours: list[View], theirs: list[View]) -> list[tuple[int, int]]:
    """The pairs that share an id or a name, and whose labels do not disagree."""
    holders: dict[str, list[int]] = defaultdict(list)
    for own, view in enumerate(ours):
        for alias in _aliases(view.track):
            holders[alias].append(own)
    # A name that many hold, such as a simulator's default, identifies none of them.
    shared = {
        (own, other)
        for other, view in enumerate(theirs)
        for alias in _aliases(view.track)
        if len(holders[alias]) <= 4
        for own in holders[alias]
    }
    return sorted(pair for pair in shared if _identity(ours[pair[0]].track, theirs[pair[1]].track))


def _neighbours(ours: list[View], theirs: list[View], slack: float) -> list[Ints]:
    """For each of `theirs`, those of `ours` whose box in space and time meets its own."""
    if not ours:
        return [np.arange(0) for _ in theirs]
    low, high = np.array([_box(view, 0.0) for view in ours]).transpose(1, 0, 2)
    boxes = (_box(view, slack) for view in theirs)
    return [np.flatnonzero(((low <= top) & (bottom <= high)).all(axis=1)) for bottom, top in boxes]


def _box(view: View, slack: float) -> tuple[Floats, Floats]:
    margin = _SCATTER * view.scale / 2
    low, high = view.places.min(axis=0) - margin, view.places.max(axis=0) + margin
    return np.append(low, view.begin - slack), np.append(high, view.end + slack)


def _at_once(view: View, others: list[View]) -> bool:
    return any(view.begin <= other.end and other.begin <= view.end for other in others)


def _probes(one: View, other: View, lag: float) -> Floats:
    """Times, on the first's clock, at which to compare: the sparser track's own, so that the denser is interpolated."""
    begin, end = max(one.begin, other.begin - lag), min(one.end, other.end - lag)
    shared = [
        times[times.searchsorted(begin) : times.searchsorted(end, "right")]
        for times in (one.track.time, other.track.time - lag)
    ]
    times = min(filter(len, shared), key=len, default=np.empty(0))
    if not len(times) and len(one.places) == len(other.places) == 1:
        return one.track.time
    return times[:: 1 + len(times) // _PROBES]


def _distance(one: View, other: View, identity: Identity, lag: float) -> float | None:
    """The median distance between two views, or None if it or a steady offset shows them to be two objects."""
    if identity == Identity.DIFFERENT or not len(times := _probes(one, other, lag)):
        return None
    here = one.at(times)
    offsets = other.at(times + lag) - here
    distances = np.linalg.norm(offsets, axis=1)
    distance = float(np.median(distances))
    if distance > _SCATTER * one.scale:
        return None
    # Noise differs from one probe to the next, while a neighbour keeps its distance.
    noise = float(np.median(np.linalg.norm(np.diff(offsets, axis=0), axis=1))) if len(times) > 8 else 0.0
    steady = np.subtract(*np.percentile(distances, [75, 25])) < 0.4 * distance
    across, up = (one.scale * limit for limit in _OFFSET[identity])
    heights = np.interp(times + lag, other.track.time, other.track.position[:, 2])
    climbs = np.abs(heights - np.interp(times, one.track.time, one.track.position[:, 2]))
    if distance > across + (0.0 if steady else noise) or np.count_nonzero(climbs > up) > len(times) / 2:
        return None
    return distance


def _lag(one: View, other: View) -> tuple[int, float, float] | None:
    """The rank, remaining distance and lag of the second view, if some lag makes the two coincide."""
    identity = _identity(one.track, other.track)
    if identity == Identity.DIFFERENT or len(times := _probes(one, other, 0.0)) < 4:
        return None
    here, lag = one.at(times), 0.0
    if np.ptp(here, axis=0).max() < 4 * _SCATTER * one.scale:
        return None
    for width in (_LONGEST_LAG, 1.0):
        lags = lag + np.linspace(-width, width, 241)
        distances = np.linalg.norm(other.at(times + lags[:, None]) - here, axis=2)
        lag = float(lags[np.percentile(distances, 60, axis=1).argmin()])
    # Any two aircraft in trail on a straight line coincide under some lag. Only a shared turn shows one flight.
    bend = np.linalg.svd(here - here.mean(axis=0), compute_uv=False)[1] / np.sqrt(len(here))
    if identity == Identity.UNKNOWN and bend < 2 * _SCATTER * one.scale and abs(lag) >= _LEAST_LAG:
        return None
    distance = _distance(one, other, identity, lag)
    return None if distance is None else (-identity, distance, lag)


def _places(position: Floats, geographic: bool) -> Floats:
    if not geographic:
        return np.column_stack([position[:, :2], np.zeros(len(position))])
    longitude, latitude = np.radians(position[:, :2]).T
    across = np.cos(latitude)
    return _EARTH_RADIUS * np.column_stack([across * np.cos(longitude), across * np.sin(longitude), np.sin(latitude)])


def _speed(track: Track, places: Floats) -> float:
    """A speed that the track seldom passes."""
    speeds = np.linalg.norm(np.diff(places, axis=0), axis=1) / np.diff(track.time)
    return float(np.percentile(speeds, 90)) if len(speeds) else 0.0


def _scale(recording: Recording) -> float:
    speeds = [_speed(track, track.position[:, :2]) for track in recording.tracks[:100]]
    return float(np.clip(np.median(speeds) / 200, 0.001, 1.0)) if speeds else 1.0
