"""The flat map on which a scene's tracks lie."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from attrs import frozen

from skygram.engine.arrays import Floats
from skygram.engine.recording import Recording

__all__ = ["EARTH_RADIUS", "Plane"]

EARTH_RADIUS = 6_371_000.0
_OUTLINE_POINTS = 16
"""How many of each track's reports help to choose the centre."""


@frozen(slots=False)
class Plane:
    """A stereographic projection about `centre` (longitude, latitude), or none for plain coordinates.

    It keeps angles everywhere, across the antimeridian and the poles too. Lengths grow away from the centre: by
    0.15% at 500 km and by 2.5% at 2,000 km. `scale` gives the factor.
    """

    centre: tuple[float, float] | None = None

    @classmethod
    def around(cls, recording: Recording) -> "Plane":
        """The plane that suits a recording's aircraft, or its other tracks if it has none."""
        if not recording.geographic:
            return cls()
        tracks = [track for track in recording.tracks if track.kind == "aircraft"] or recording.tracks
        if not tracks:
            return cls((0.0, 0.0))
        outline = np.concatenate([track.position[:: len(track.time) // _OUTLINE_POINTS + 1] for track in tracks])
        x, y, z = _central_direction(_directions(*np.radians(outline[:, :2].T)))
        return cls((float(np.degrees(np.arctan2(y, x))), float(np.degrees(np.arctan2(z, np.hypot(x, y))))))

    def project(self, first: Floats, second: Floats) -> tuple[Floats, Floats]:
        """From a recording's coordinates to metres east and north."""
        return self._convert(first, second, inverse=False)

    def unproject(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """From metres east and north to a recording's coordinates."""
        return self._convert(x, y, inverse=True)

    def scale(self, x: Floats, y: Floats) -> Floats:
        """Metres in the plane for each metre on the ground."""
        if self.centre is None:
            return np.ones_like(x)
        return 1 + (x * x + y * y) / (2 * EARTH_RADIUS) ** 2

    def north(self, x: Floats, y: Floats) -> Floats:
        """The heading in the plane of true north. Take it from a heading to get the true course."""
        if self.centre is None:
            return np.zeros_like(x)
        longitude, latitude = self.unproject(x, y)
        south_x, south_y = self.project(longitude, np.maximum(latitude - 1e-4, -90))
        north_x, north_y = self.project(longitude, np.minimum(latitude + 1e-4, 90))
        return np.arctan2(north_x - south_x, north_y - south_y)

    def _convert(self, first: Floats, second: Floats, inverse: bool) -> tuple[Floats, Floats]:
        if self.centre is None:
            return first, second
        x, y = self._projection(first, second, inverse=inverse)
        return np.asarray(x), np.asarray(y)

    @cached_property
    def _projection(self) -> Callable[..., Any]:
        import pyproj

        longitude, latitude = self.centre or (0.0, 0.0)
        # The faster `sterea` stretches longitudes, and so tears the map along the meridian opposite its centre.
        return pyproj.Proj(proj="stere", lon_0=longitude, lat_0=latitude, ellps="WGS84")


def _directions(longitude: Floats, latitude: Floats) -> Floats:
    """Unit vectors from the centre of the Earth, shape (n, 3)."""
    across = np.cos(latitude)
    return np.column_stack([across * np.cos(longitude), across * np.sin(longitude), np.sin(latitude)])


def _central_direction(points: Floats) -> Floats:
    """The points' mean, unless some lie in the far hemisphere: then the direction whose antipode is emptiest."""
    mean = points.mean(axis=0)
    if (points @ mean).min() > 0:
        return mean
    longitude, latitude = np.radians(np.mgrid[-180:180:20, -80:81:20]).reshape(2, -1)
    candidates = _directions(longitude, latitude)
    return max(candidates, key=lambda candidate: float((points @ candidate).min()))
