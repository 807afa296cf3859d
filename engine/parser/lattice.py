"""The cuts at which a stage may begin or end, and the spans between them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from attrs import frozen

from skygram.engine.arrays import Bools, Ints, ranges
from skygram.engine.scene import Scene
from skygram.engine.spans import Spans


@frozen(eq=False, slots=False)
class Lattice:
    """Lanes of cuts, numbered end to end. A lane is one mover, or one team along its lead's track."""

    scene: Scene
    samples: Ints
    """The sample at each cut."""
    offsets: Ints
    """Lane `n` owns cuts `offsets[n]` to `offsets[n + 1]`, at least two."""
    teams: Sequence[tuple[int, ...]]
    """The movers of each lane, lead first."""
    longest: int
    """The most cuts that a span may pass."""

    @classmethod
    def of_movers(cls, scene: Scene, is_cut: Bools, longest: int) -> "Lattice":
        """A lane for each mover. Each one's first and last samples must be cuts."""
        samples = np.flatnonzero(is_cut)
        teams = [(mover,) for mover in range(len(scene.tracks.movers))]
        return cls(scene, samples, np.searchsorted(samples, scene.tracks.offsets), teams, longest)

    @classmethod
    def of_teams(cls, scene: Scene, teams: Sequence[tuple[int, ...]], cuts: Sequence[Ints]) -> "Lattice":
        sizes = [len(lane) for lane in cuts]
        return cls(scene, np.concatenate(cuts), np.cumsum([0, *sizes]), teams, max(sizes))

    @cached_property
    def lane(self) -> Ints:
        """The lane of each cut."""
        return np.repeat(np.arange(len(self.teams)), np.diff(self.offsets))

    @cached_property
    def _reach(self) -> Ints:
        return np.minimum(self.offsets[self.lane + 1] - 1 - np.arange(len(self.samples)), self.longest)

    @cached_property
    def first(self) -> Ints:
        """The first cut of each span, in rising order."""
        return np.repeat(np.arange(len(self.samples)), self._reach)

    @cached_property
    def last(self) -> Ints:
        return ranges(np.arange(len(self.samples)) + 1, self._reach)

    @cached_property
    def spans(self) -> Spans:
        return self.between(self.first, self.last)

    def row(self, first: Ints, last: Ints) -> Ints:
        """The index of the span between each pair of cuts."""
        return np.searchsorted(self.first, first) + last - first - 1

    def between(self, first: Ints, last: Ints) -> Spans:
        return Spans(self.scene, self.samples[first], self.samples[last], self.teams, self.lane[first])

    def time(self, cut: int) -> float:
        return float(self.scene.tracks.time[self.samples[cut]])
