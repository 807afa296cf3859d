"""Clean tracks on one clock: what the parser, the features and the scorer read."""

from functools import cached_property

import numpy as np
from attrs import Factory, field, frozen

from skygram.engine.arrays import Bools, Floats, Ints

__all__ = ["Mover", "Tracks"]


@frozen
class Mover:
    """One aircraft or pedestrian, seen with no long gap. It may be stitched from several tracks."""

    pieces: tuple[tuple[str, float, float], ...]
    """The id, begin and end of each track that it was stitched from, in time order."""
    name: str | None = None
    side: str | None = None
    noise: float = 0.0
    """The standard deviation of a reported horizontal coordinate, in metres."""
    period: float = 1.0
    """The usual time between reports."""

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(piece[0] for piece in self.pieces))


@frozen(eq=False, slots=False)
class Tracks:
    """Every mover's samples, end to end in flat arrays.

    Mover `m` owns samples `offsets[m]` to `offsets[m + 1]`, at least two, at consecutive multiples of `step`.
    Positions are metres east, north and up in a conformal plane. No value is NaN.
    """

    movers: tuple[Mover, ...]
    step: float
    offsets: Ints
    time: Floats
    x: Floats
    y: Floats
    z: Floats
    speed: Floats
    """Over the ground, in true metres a second."""
    heading: Floats
    """Of the ground track, clockwise from the plane's north. Unwrapped, and held while the mover stands."""
    observed: Bools
    """False where a sample only bridges a gap between reports."""
    scale: Floats = field(default=Factory(lambda self: np.ones_like(self.x), takes_self=True))
    """Metres in the plane for each true metre. Divide a distance by it."""

    @cached_property
    def owner(self) -> Ints:
        """The mover of each sample."""
        return np.repeat(np.arange(len(self.movers)), np.diff(self.offsets))

    @cached_property
    def begins(self) -> Floats:
        return self.time[self.offsets[:-1]]

    @cached_property
    def ends(self) -> Floats:
        return self.time[self.offsets[1:] - 1]

    def samples(self, mover: int) -> slice:
        return slice(int(self.offsets[mover]), int(self.offsets[mover + 1]))

    def sample_at(self, mover: Ints | int, time: Floats | float) -> Ints:
        """The index of each mover's sample that is nearest in time."""
        first, last = self.offsets[mover], self.offsets[mover + 1] - 1
        ticks = np.rint((time - self.time[first]) / self.step).astype(np.int64)
        return np.asarray(np.clip(first + ticks, first, last))

    def mover_of(self, track: str | None, time: float) -> int | None:
        """The mover that a track belongs to at this time, or nearest to it. None if it belongs to none."""
        pieces = self._pieces.get(track or "")
        if not pieces:
            return None
        return min(pieces, key=lambda piece: max(piece[1] - time, time - piece[2]))[0]

    @cached_property
    def _pieces(self) -> dict[str, list[tuple[int, float, float]]]:
        pieces: dict[str, list[tuple[int, float, float]]] = {}
        for index, mover in enumerate(self.movers):
            for track, begin, end in mover.pieces:
                pieces.setdefault(track, []).append((index, begin, end))
        return pieces
