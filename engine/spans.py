"""Batches of (assets, begin, end), which is all that a feature may read of a node (§6.1)."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from attrs import evolve, field, frozen

from skygram.engine.arrays import Bools, Floats, Ints
from skygram.engine.scene import Scene
from skygram.engine.tracks import Tracks

__all__ = ["Pairs", "Spans"]

T = TypeVar("T")


@frozen(eq=False, slots=False)
class Spans:
    """Stretches of tracks. Each runs from sample `first` to sample `last` of its lead."""

    scene: Scene
    first: Ints
    last: Ints
    teams: Sequence[tuple[int, ...]] = ()
    team: Ints | None = None
    """Each span's index into `teams`, whose entries are movers. None when each lead is alone."""
    places: Mapping[str, tuple[float, float]] = field(factory=dict)
    """The places that are known. A feature of any other is NaN."""
    company: Ints | None = None
    """For each sample, the formation that it is in, or -1. None until formations are known."""

    _derived: dict[Hashable, Any] = field(factory=dict, init=False)

    def derived(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something from these spans once."""
        if key not in self._derived:
            self._derived[key] = compute()
        return self._derived[key]

    def __len__(self) -> int:
        return len(self.first)

    @property
    def tracks(self) -> Tracks:
        return self.scene.tracks

    @cached_property
    def duration(self) -> Floats:
        return (self.last - self.first) * self.tracks.step

    @property
    def odometer(self) -> Floats:
        """For each sample, the distance along the tracks in the plane. It never falls, even between movers."""
        tracks = self.tracks
        return self.scene.derived("odometer", lambda: np.cumsum(tracks.speed * tracks.scale) * tracks.step)

    def passes(self, direction: int) -> Ints:
        """Where each lead next (1) or last (-1) passes the start of its span going the same way, or -1."""
        from skygram.engine.laps import passes

        starts, which = np.unique(self.first, return_inverse=True)
        return passes(self.scene, self.odometer, starts, direction)[which]

    def select(self, which: Ints | Bools) -> "Spans":
        team = None if self.team is None else self.team[which]
        return evolve(self, first=self.first[which], last=self.last[which], team=team)

    def change(self, values: Floats) -> Floats:
        """A quantity given for each sample, at each span's end less at its begin."""
        return values[self.last] - values[self.first]

    def total(self, key: Hashable, values: Callable[[], Floats]) -> Floats:
        """The sum of a quantity over each span's samples but the last, by a prefix sum kept under `key`."""
        return self.change(self.scene.derived(("sum", key), lambda: np.append(0.0, np.cumsum(values()))))

    def mean(self, key: Hashable, values: Callable[[], Floats]) -> Floats:
        return self.total(key, values) / np.maximum(self.last - self.first, 1)

    def least(self, values: Floats) -> Floats:
        """The minimum of a quantity over each span, by a sparse table over the spans' own ends."""
        if not len(self):
            return np.empty(0)
        is_end = np.zeros(len(values), bool)
        is_end[self.first] = is_end[self.last] = True
        rank = np.cumsum(is_end) - 1
        left, right = rank[self.first], np.maximum(rank[self.last], rank[self.first] + 1)
        level = np.log2(right - left).astype(np.int64)
        table = np.tile(np.minimum.reduceat(values, np.flatnonzero(is_end)), (level.max() + 1, 1))
        for row in range(1, len(table)):
            reach = 1 << (row - 1)
            table[row, :-reach] = np.minimum(table[row - 1, :-reach], table[row - 1, reach:])
        inside = np.minimum(table[level, left], table[level, right - (1 << level)])
        return np.where(self.first == self.last, values[self.last], np.minimum(inside, values[self.last]))

    def by_team(self, measure: Callable[["Spans", tuple[int, ...]], Floats]) -> Floats:
        """Measure the spans of each team apart, for features that read all the members."""
        team = self.tracks.owner[self.first] if self.team is None else self.team
        result = np.empty(len(self))
        order = np.argsort(team, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(team[order])) + 1) if len(self) else ():
            index = int(team[rows[0]])
            result[rows] = measure(self.select(rows), (index,) if self.team is None else self.teams[index])
        return result


@frozen(eq=False)
class Pairs:
    """Samples `one` and `other` of two movers at the same instants.

    Each run of consecutive instants of one pair stands together, in time order.
    """

    scene: Scene
    one: Ints
    other: Ints
    company: Ints | None = None
    """As in `Spans`."""

    @property
    def tracks(self) -> Tracks:
        return self.scene.tracks

    def difference(self, values: Floats) -> Floats:
        return values[self.other] - values[self.one]
