"""A scene: a recording made ready to parse."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

import numpy as np
from attrs import field, frozen

from skygram.engine.arrays import Floats
from skygram.engine.plan import Plan
from skygram.engine.plane import Plane
from skygram.engine.recording import Event, Recording, Track
from skygram.engine.tracks import Tracks

__all__ = ["Scene"]

T = TypeVar("T")


@frozen(eq=False, slots=False)
class Scene:
    recording: Recording
    plane: Plane
    tracks: Tracks
    parameters: Mapping[str, Any]
    """The grammar's parameters, from which every scale comes."""
    events: tuple[Event, ...] = ()
    """Recorded, planned and inferred, in time order."""
    plan: Plan = field(factory=Plan)
    _derived: dict[Hashable, Any] = field(factory=dict, init=False)

    def derived(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something from this scene once, however many features ask for it."""
        if key not in self._derived:
            self._derived[key] = compute()
        return self._derived[key]

    def track(self, id: str | None) -> Track | None:
        """The recording's track with this id."""
        return self.derived("tracks by id", lambda: {track.id: track for track in self.recording.tracks}).get(id or "")

    def reports(self, track: Track) -> Floats:
        """A track's reports in the plane, shape (n, 3), with 0 for a missing height."""

        def project() -> Floats:
            x, y = self.plane.project(track.position[:, 0], track.position[:, 1])
            return np.column_stack([x, y, np.nan_to_num(track.position[:, 2])])

        return self.derived(("reports", track), project)

    def position_of(self, id: str | None, time: float) -> tuple[float, float, float] | None:
        """Where a track of any kind is in the plane, or where it began or ended if it is not there at the time."""
        tracks = self.tracks
        if (mover := tracks.mover_of(id, time)) is not None:
            own = tracks.samples(mover)
            times, columns = tracks.time[own], [tracks.x[own], tracks.y[own], tracks.z[own]]
        elif track := self.track(id):
            times, columns = track.time, list(self.reports(track).T)
        else:
            return None
        x, y, z = (float(np.interp(time, times, column)) for column in columns)
        return x, y, z

    def place_of(self, event: Event) -> tuple[float, float, float] | None:
        """Where an event happened, in the plane."""
        ids = [event.weapon, event.source, event.target]
        if event.kind in ("hit", "kill", "loss"):
            ids.insert(0, event.target)
        return next(filter(None, (self.position_of(id, event.time) for id in ids)), None)
