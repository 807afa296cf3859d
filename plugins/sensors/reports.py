"""What the sensors share: true paths, and the faults that come and go."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from attrs import frozen

from skygram.engine.api import Bools, Floats, InputError, Plane, Track

MOST_REPORTS = 10_000_000
"""For one track."""


@frozen(eq=False, slots=False)
class Path:
    """A true track in the plane."""

    track: Track
    plane: Plane

    @cached_property
    def _columns(self) -> tuple[Floats, Floats, Floats]:
        position = self.track.position
        return *self.plane.project(position[:, 0], position[:, 1]), position[:, 2]

    def at(self, time: Floats) -> Floats:
        """Metres east, north and up, shape (n, 3)."""
        return np.column_stack([np.interp(time, self.track.time, column) for column in self._columns])

    def beats(self, period: float, phase: float = 0.0) -> Floats:
        """The times, a period apart, at which the track exists."""
        first, last = (self.track.time[[0, -1]] - phase) / period
        if last - first > MOST_REPORTS:
            raise InputError(
                f"a report every {period:g} s would give track {self.track.id} over {MOST_REPORTS:,} of them",
                hint="Raise the sensor's period.",
            )
        return np.arange(np.ceil(first), np.floor(last) + 1) * period + phase


def coordinates(points: Floats, plane: Plane) -> Floats:
    """From the plane back to a recording's positions."""
    return np.column_stack([*plane.unproject(points[:, 0], points[:, 1]), points[:, 2]])


def errors(count: int, across: float, up: float, rng: np.random.Generator) -> Floats:
    return rng.normal(size=(count, 3)) * [across, across, up]


def spells(time: Floats, share: float, length: float, rng: np.random.Generator) -> Bools:
    """Which times fall in a fault that lasts about `length`, and holds for this share of the time."""
    if not len(time) or not share or not length:
        return np.zeros(len(time), bool)
    if share >= 1:
        return np.ones(len(time), bool)
    # Spells arrive at random and may overlap. One that began before the track did counts too.
    earliest, rate = time[0] - 1.5 * length, -np.log1p(-share) / length
    begins = rng.uniform(earliest, time[-1], rng.poisson(min(rate * (time[-1] - earliest), MOST_REPORTS)))
    ends = begins + length * rng.uniform(0.5, 1.5, len(begins))
    return np.searchsorted(np.sort(begins), time) > np.searchsorted(np.sort(ends), time)


def fresh_numbers(rng: np.random.Generator, below: int) -> Iterator[int]:
    """Numbers that never repeat, and whose order tells nothing."""
    used: set[int] = set()
    while True:
        number = int(rng.integers(max(below, 2 * len(used))))
        if number not in used:
            used.add(number)
            yield number
