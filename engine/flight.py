"""What a kinematic plugin is given, and returns, when it flies a segment (§7.2).

A horizontal vector is a complex number, metres north plus `1j` times metres east. So `cmath.rect(1, heading)` points
along a heading, and multiplying by `1j` turns right.
"""

import cmath
import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np
from attrs import Factory, define, frozen
from numpy.typing import NDArray

from skygram.engine.arrays import Floats

__all__ = ["Brief", "Fly", "Goal", "Limits", "Manoeuvre", "Spline", "State", "Trajectory", "Vectors"]

Vectors: TypeAlias = NDArray[np.complex128]
V = TypeVar("V", float, complex)


class Spline(Generic[V]):
    """A cubic through knots that each have a value and a slope. It runs straight on after its last knot."""

    __slots__ = ("slopes", "times", "values")

    def __init__(self) -> None:
        self.times: list[float] = []
        self.values: list[V] = []
        self.slopes: list[V] = []

    def add(self, time: float, value: V, slope: V) -> None:
        """Append a knot, unless there is one at that time already."""
        if not self.times or time > self.times[-1] + 1e-6:
            self.times.append(time)
            self.values.append(value)
            self.slopes.append(slope)

    def extend(self, other: "Spline[V]", delay: float) -> None:
        """Append a spline that begins where this one ends."""
        skip = 1 if self.times else 0
        self.times += [time + delay for time in other.times[skip:]]
        self.values += other.values[skip:]
        self.slopes += other.slopes[skip:]

    def cut(self, time: float) -> None:
        """End at `time`, with the shape before it unchanged."""
        value, slope = self.at(time)
        kept = bisect_left(self.times, time)
        del self.times[kept:], self.values[kept:], self.slopes[kept:]
        self.add(time, value, slope)

    def at(self, time: float) -> tuple[V, V]:
        """The value and the slope at one time."""
        i = max(bisect_right(self.times, time) - 1, 0)
        since, value, slope = time - self.times[i], self.values[i], self.slopes[i]
        if i + 1 == len(self.times):
            return value + slope * since, slope
        span = self.times[i + 1] - self.times[i]
        square, cube = _coefficients(span, self.values[i + 1] - value, slope, self.slopes[i + 1])
        return value + since * (slope + since * (square + since * cube)), slope + since * (
            2 * square + 3 * since * cube
        )

    def sample(self, time: Floats) -> NDArray[Any]:
        """The values at many times."""
        if not any(self.slopes) and self.values.count(self.values[0]) == len(self.values):
            return np.full(len(time), self.values[0])
        since, (value, slope, square, cube) = self._pieces(time)
        return value + since * (slope + since * (square + since * cube))

    def trace(self, time: Floats) -> tuple[NDArray[Any], NDArray[Any]]:
        """The values and the slopes at many times."""
        since, (value, slope, square, cube) = self._pieces(time)
        cube *= since
        square += cube
        return value + since * (slope + since * square), slope + since * (2 * square + cube)

    def _pieces(self, time: Floats) -> tuple[Floats, NDArray[Any]]:
        """For each time, how long it is since the knot before, and the four coefficients of the cubic from there."""
        times, table = np.array(self.times), np.zeros((4, len(self.times)), np.result_type(float, self.values[0]))
        table[:2] = self.values, self.slopes
        values, slopes = table[:2]
        table[2:, :-1] = _coefficients(times[1:] - times[:-1], values[1:] - values[:-1], slopes[:-1], slopes[1:])
        knot = times[1:].searchsorted(time, side="right")
        return time - times[knot], table.take(knot, axis=1)


def _coefficients(span: Any, change: Any, first: Any, last: Any) -> tuple[Any, Any]:
    chord = change / span
    return (3 * chord - 2 * first - last) / span, (first + last - 2 * chord) / (span * span)


class State(NamedTuple):
    """Where a mover is and how it moves. `heading` is that of the ground track, and `speed` is through the air."""

    position: complex
    height: float
    heading: float
    speed: float
    climb_rate: float = 0.0
    fresh: bool = False
    """It has not moved yet, so its first segment may choose its height, heading and speed."""


@frozen
class Limits:
    """What a mover may do, and the wind in which it does it. Loads are accelerations across the track."""

    min_speed: float
    cruise_speed: float
    max_speed: float
    acceleration: float
    usual_load: float
    max_load: float
    max_climb_rate: float
    wind: complex = 0j

    def over_ground(self, heading: float) -> float:
        """Ground speed over airspeed on this track: exact at cruise, and so scaled that what stands stays put."""
        drift = self.wind * cmath.rect(1 / self.cruise_speed, -heading)
        return drift.real + math.sqrt(1 - drift.imag * drift.imag)

    @property
    def downwind(self) -> float:
        """The most that `over_ground` gives."""
        return 1 + abs(self.wind) / self.cruise_speed


@define(eq=False)
class Trajectory:
    """A course over the ground and a height, against time."""

    ground: Spline[complex] = Factory(Spline)
    height: Spline[float] = Factory(Spline)

    @property
    def begin(self) -> float:
        return self.ground.times[0]

    @property
    def end(self) -> float:
        return self.ground.times[-1]

    def extend(self, other: "Trajectory", delay: float) -> None:
        self.ground.extend(other.ground, delay)
        self.height.extend(other.height, delay)

    def cut(self, time: float) -> None:
        self.ground.cut(time)
        self.height.cut(time)

    def state(self, time: float, limits: Limits) -> State:
        position, velocity = self.ground.at(time)
        height, climb_rate = self.height.at(time)
        heading = cmath.phase(velocity)
        return State(position, height, heading, abs(velocity) / limits.over_ground(heading), climb_rate)


@define(eq=False)
class Goal:
    """A value drawn for a feature, such as 12 nm for `final_range(target)`. Places are given as vectors."""

    value: float
    arguments: tuple[Any, ...] = ()
    since: float = 0.0
    """When the stage that it belongs to began."""
    met: bool = False


class Brief(NamedTuple):
    """All that a kinematic is told. Goals go by the name of their feature."""

    state: State
    goals: Mapping[str, Goal]
    limits: Limits
    rng: np.random.Generator

    def goal(self, *names: str) -> float | None:
        """The value of the first of these goals that is set."""
        for name in names:
            if name in self.goals:
                return self.goals[name].value
        return None


class Manoeuvre(NamedTuple):
    """What a kinematic flew. Its times count from 0, and it starts from the state in the brief."""

    trajectory: Trajectory
    end: State
    pieces: tuple[tuple[str, float], ...]
    """The kinematic and the end time of each true segment in it."""
    met: frozenset[str] = frozenset()
    """The goals that it achieved. The factors behind the others are measured, and weigh the sample."""


Fly: TypeAlias = Callable[[Brief], Manoeuvre]
