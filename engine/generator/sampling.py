"""From splines to samples: every member's and every store's true track, on one clock (§7.2)."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from skygram.engine.arrays import Floats
from skygram.engine.flight import Spline, Vectors
from skygram.engine.generator.course import Course, Spell
from skygram.engine.world import Member, Projectile


class Samples(NamedTuple):
    time: Floats
    at: Vectors
    height: Floats

    def near(self, time: float) -> int:
        return min(int(self.time.searchsorted(time - 1e-6)), len(self.time) - 1)


class Sampler:
    """Samples each course once, however many members follow it."""

    def __init__(self, step: float) -> None:
        self.step = step
        self._courses: dict[Course, Samples] = {}

    def clock(self, begin: float, end: float) -> Floats:
        first, last = math.ceil(begin / self.step - 1e-6), math.floor(end / self.step + 1e-6)
        return self.step * np.arange(first, last + 1, dtype=np.float64)

    def member(self, spells: Sequence[Spell], end: float) -> Samples:
        time = self.clock(spells[0].begin, min(spells[-1].end, end))
        at, height = np.empty(len(time), complex), np.empty(len(time))
        for spell, rows in _shares(spells, time):
            course = self._course(spell.course)
            first = course.near(time[rows.start])
            own = slice(first, first + rows.stop - rows.start)
            at[rows] = course.at[own] + (spell.offset.sample(time[rows]) if spell.offset else 0)
            height[rows] = course.height[own] * spell.stack
        return Samples(time, at, np.maximum(height, 0.0))

    def _course(self, course: Course) -> Samples:
        if course not in self._courses:
            trajectory = course.trajectory
            time = self.clock(trajectory.begin - self.step, trajectory.end + self.step)
            self._courses[course] = Samples(time, trajectory.ground.sample(time), trajectory.height.sample(time))
        return self._courses[course]

    def projectile(self, projectile: Projectile, samples: Mapping[Member, Samples], end: float) -> Samples:
        """It leaves as its source is moving, and bends on to where its aim is when it arrives."""
        source, aim = samples[projectile.source], projectile.aim
        i = source.near(projectile.begin)
        before = max(i - 1, 0)
        if isinstance(aim, Member):
            j = samples[aim].near(projectile.end)
            goal, goal_height = complex(samples[aim].at[j]), float(samples[aim].height[j])
        else:
            goal, goal_height = aim, 0.0
        duration = projectile.end - projectile.begin
        ground: Spline[complex] = Spline()
        height: Spline[float] = Spline()
        way = goal - source.at[i]
        way *= max(1 - projectile.miss / (abs(way) or 1.0), 0.5)
        ground.add(projectile.begin, source.at[i], (source.at[i] - source.at[before]) / self.step)
        ground.add(projectile.end, source.at[i] + way, way / duration)
        height.add(projectile.begin, source.height[i], 0.0)
        height.add(projectile.end, goal_height, 2 * (goal_height - source.height[i]) / duration)
        time = self.clock(projectile.begin, min(projectile.end, end))
        return Samples(time, ground.sample(time), np.maximum(height.sample(time), 0.0))


def velocities(spells: Sequence[Spell], time: Floats) -> Vectors:
    velocity = np.empty(len(time), complex)
    for spell, rows in _shares(spells, time):
        velocity[rows] = spell.course.trajectory.ground.trace(time[rows])[1]
        if spell.offset:
            velocity[rows] += spell.offset.trace(time[rows])[1]
    return velocity


def _shares(spells: Sequence[Spell], time: Floats) -> Iterable[tuple[Spell, slice]]:
    """The rows that each spell holds."""
    edges = [0, *time.searchsorted([spell.begin for spell in spells[1:]]).tolist(), len(time)]
    return [(spell, slice(a, b)) for spell, a, b in zip(spells, edges, edges[1:], strict=False) if b > a]
