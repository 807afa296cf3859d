"""Everything that can fire or be hit: the movers, and then the ground objects."""

from functools import cached_property

import numpy as np
from attrs import frozen

from skygram.engine.api import Bools, Floats, Ints, Scene, Track, number


@frozen(eq=False, slots=False)
class Bodies:
    scene: Scene

    @classmethod
    def of(cls, scene: Scene) -> "Bodies":
        return scene.derived("bodies", lambda: cls(scene))

    @cached_property
    def tracks(self) -> list[Track]:
        """The last track of each."""
        by_id = {track.id: track for track in self.scene.recording.tracks}
        last_pieces = (max(mover.pieces, key=lambda piece: piece[2]) for mover in self.scene.tracks.movers)
        return [by_id[piece[0]] for piece in last_pieces] + self._ground

    @cached_property
    def on_ground(self) -> Bools:
        return np.arange(len(self.tracks)) >= len(self.scene.tracks.movers)

    @cached_property
    def sides(self) -> np.ndarray:
        """An empty string where the side is not known."""
        return np.array([track.side or "" for track in self.tracks], dtype=str)

    @cached_property
    def noise(self) -> Floats:
        return np.array([mover.noise for mover in self.scene.tracks.movers] + [0.0] * len(self._ground))

    @cached_property
    def gone(self) -> Floats:
        """When each ceases to exist, or its reports stop for good. Infinite if it outlasts the recording."""
        recording = self.scene.recording
        horizon = recording.end - self._tolerance

        def gone(track: Track, last_seen: float) -> float:
            if track.id in self._recorded_losses:
                return self._recorded_losses[track.id]
            if track.removed is not None:
                return track.removed
            return last_seen if not recording.persistent and track.time[0] < last_seen < horizon else np.inf

        times = np.array([gone(track, float(track.time[-1])) for track in self.tracks])
        # A track that a gap or a jump cut into several movers goes only once, with the last of them.
        last = {track.id: index for index, track in sorted(enumerate(self.tracks), key=lambda p: self._ends[p[0]])}
        return np.where([last[track.id] == index for index, track in enumerate(self.tracks)], times, np.inf)

    def is_withdrawn(self, body: int) -> bool:
        """Whether the file says that a body ceased to exist. Otherwise its reports merely stop."""
        track = self.tracks[body]
        return track.removed is not None or track.id in self._recorded_losses

    def id_at(self, body: int, time: float) -> str:
        """The id under which a body is known at a time."""
        if self.on_ground[body]:
            return self.tracks[body].id
        return min(self.scene.tracks.movers[body].pieces, key=lambda p: max(p[1] - time, time - p[2], 0))[0]

    def find(self, id: str | None, time: float) -> int | None:
        mover = self.scene.tracks.mover_of(id, time)
        return self._ground_index.get(id or "") if mover is None else mover

    def present(self, begin: float, end: float) -> Ints:
        """The bodies that exist at some time in a span. A ground object is always there, if only as a wreck."""
        flying = (self._begins <= end + self._tolerance) & (self._ends >= begin - self._tolerance)
        return np.flatnonzero(flying | self.on_ground)

    def exist(self, bodies: Ints, time: Floats) -> Bools:
        """Shape (bodies, times)."""
        outside = np.abs(time - self._clipped(bodies, time))
        return (outside <= self._tolerance) | self.on_ground[bodies, None]

    def at(self, bodies: Ints, time: Floats) -> Floats:
        """Positions, shape (bodies, times, 3). A mover flies straight on beyond the ends of its track."""
        inside = self._clipped(bodies, time)
        points = self._interpolated(bodies, inside)
        beyond = np.where(self.on_ground[bodies, None], 0, time - inside)
        if beyond.any():
            step = np.copysign(self.scene.tracks.step, beyond)
            before = self._interpolated(bodies, self._clipped(bodies, inside - step))
            points += (points - before) * (beyond / step)[..., None]
        return points

    def _clipped(self, bodies: Ints, time: Floats) -> Floats:
        return np.clip(time, self._begins[bodies, None], self._ends[bodies, None])

    def _interpolated(self, bodies: Ints, time: Floats) -> Floats:
        shifts, keys, columns = self._table
        return np.stack([np.interp(time + shifts[bodies, None], keys, column) for column in columns], axis=-1)

    @cached_property
    def _table(self) -> tuple[Floats, Floats, list[Floats]]:
        """All the bodies' samples, with their times shifted to lie end to end, so that one search serves all."""
        tracks = self.scene.tracks
        lengths = self._ends - self._begins + 1
        shifts = np.cumsum(lengths) - lengths - self._begins
        counts = [*np.diff(tracks.offsets), *(len(track.time) for track in self._ground)]
        keys = np.concatenate([tracks.time, *(track.time for track in self._ground)]) + np.repeat(shifts, counts)
        ground = np.concatenate([np.empty((0, 3)), *map(self.scene.reports, self._ground)])
        return shifts, keys, [np.append(*pair) for pair in zip((tracks.x, tracks.y, tracks.z), ground.T, strict=True)]

    @cached_property
    def _recorded_losses(self) -> dict[str | None, float]:
        return {event.target: event.time for event in self.scene.events if event.kind in ("loss", "kill")}

    @cached_property
    def _ground(self) -> list[Track]:
        return [track for track in self.scene.recording.tracks if track.kind == "ground"]

    @cached_property
    def _ground_index(self) -> dict[str, int]:
        return {track.id: index for index, track in enumerate(self._ground, len(self.scene.tracks.movers))}

    @cached_property
    def _begins(self) -> Floats:
        return np.append(self.scene.tracks.begins, [track.time[0] for track in self._ground])

    @cached_property
    def _ends(self) -> Floats:
        return np.append(self.scene.tracks.ends, [track.time[-1] for track in self._ground])

    @cached_property
    def _tolerance(self) -> float:
        return number(self.scene.parameters, "event_tolerance")
