"""Tracks in a form in which those of two files can be compared."""

import numpy as np
from attrs import frozen

from skygram.engine.arrays import Floats, Ints
from skygram.engine.recording import Recording, Track

PROBES = 48
"""About how many places stand for a track."""
SLACK = 2.0
"""Seconds by which two files may differ on when an object exists."""
_EARTH_RADIUS = 6_371_000.0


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
        return self.places[:: 1 + len(self.places) // PROBES]

    @property
    def speed(self) -> float:
        return _speed(self.track, self.places)

    def at(self, times: Floats) -> Floats:
        return np.stack([np.interp(times, self.track.time, axis) for axis in self.places.T], axis=-1)


class Sky:
    """One file's views, indexed so that a view of another file is compared with few of them."""

    def __init__(self, views: list[View]) -> None:
        self._low, self._high = np.array([_box(view) for view in views]).reshape(-1, 2, 4).transpose(1, 0, 2)
        # Laid end to end on one axis, all the views can be interpolated in one call.
        self._first, self._last = np.array([view.track.time[[0, -1]] for view in views]).reshape(-1, 2).T
        self._shifts = np.cumsum(self._last - self._first + 1) - self._last
        self._time = np.concatenate([[-1.0], *(v.track.time + at for v, at in zip(views, self._shifts, strict=True))])
        self._axes = np.concatenate([np.zeros((1, 3)), *(view.places for view in views)]).T.copy()

    def passing(self, view: View, metres: float) -> Ints:
        """The views that are this near to `view` at some of its reports."""
        (low, high), margin, time = _box(view), np.array([metres, metres, metres, SLACK]), view.track.time
        near = np.flatnonzero(((self._low <= high + margin) & (low - margin <= self._high)).all(axis=1))
        first, last = self._first[near, None], self._last[near, None]
        start, stop = time.searchsorted(first), time.searchsorted(last)
        probes = (start + (stop - start) * np.linspace(0.1, 0.9, 5)).astype(np.int64).clip(0, len(time) - 1)
        moments = time[probes].clip(first, last) + self._shifts[near, None]
        places = np.stack([np.interp(moments, self._time, axis) for axis in self._axes], axis=-1)
        distances = np.linalg.norm(places - view.places[probes], axis=2)
        # A burst of rounds or flares is near all its fellows, and only the nearest few can be its twin.
        nearest = distances.mean(axis=1).argsort()[: 3 if view.track.kind == "other" else None]
        return near[nearest[distances[nearest].min(axis=1) <= metres]]


def views_of(recording: Recording) -> list[View]:
    scale, end = 1.0 if recording.geographic else _scale(recording), recording.end
    views = []
    for track in recording.tracks:
        stands = recording.persistent and len(track.time) == 1
        last = (end if track.removed is None else track.removed) if stands else float(track.time[-1])
        views.append(View(track, _places(track.position, recording.geographic), last, scale))
    return views


def _box(view: View) -> tuple[Floats, Floats]:
    return np.append(view.places.min(axis=0), view.begin), np.append(view.places.max(axis=0), view.end)


def _places(position: Floats, geographic: bool) -> Floats:
    if not geographic:
        return np.column_stack([position[:, :2], np.zeros(len(position))])
    longitude, latitude = np.radians(position[:, :2]).T
    across = np.cos(latitude)
    return _EARTH_RADIUS * np.array([across * np.cos(longitude), across * np.sin(longitude), np.sin(latitude)]).T


def _speed(track: Track, places: Floats) -> float:
    """A speed that the track seldom passes."""
    speeds = np.linalg.norm(np.diff(places, axis=0), axis=1) / np.diff(track.time)
    return float(np.percentile(speeds, 90)) if len(speeds) else 0.0


def _scale(recording: Recording) -> float:
    speeds = [_speed(track, track.position[:, :2]) for track in recording.tracks[:100]]
    return float(np.clip(np.median(speeds) / 200, 0.001, 1.0)) if speeds else 1.0
