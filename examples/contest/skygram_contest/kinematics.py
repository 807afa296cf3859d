"""Two kinds of segment, each flown and scored. A crew against the clock holds its `speed` over the ground."""

import cmath
import math

import numpy as np

from skygram.engine.api import LENGTH, Brief, Floats, Function, Kinematic, Manoeuvre, Spans, State, Trajectory

_KNOT_ANGLE = math.radians(20)
_LONGEST_OVERRUN = 3.0
"""In radii. A near reversal would otherwise run on for miles before it turned."""
_DETOUR = 0.02
"""A leg that is longer than its chord by this share costs a nat."""
_COUNTER_TURN = math.radians(30)
"""This much turning against the direction of a loop costs a nat, and so does falling this far short of a reversal."""


def fly_direct(brief: Brief) -> Manoeuvre:
    """Turn towards the point that `northing` and `easting` lead to, and fly over it."""
    way = complex(brief.goal("northing") or 0.0, brief.goal("easting") or 0.0)
    way = way or cmath.rect(60 * brief.limits.cruise_speed, brief.state.heading)
    path = _Path(brief, cmath.phase(way) if brief.state.fresh else brief.state.heading)
    path.head_for(path.position + way, side=1 if (way * cmath.rect(1, -path.heading)).imag >= 0 else -1)
    return path.flown("direct", {"northing", "easting"})


def fly_loop(brief: Brief) -> Manoeuvre:
    """Run on, turn the long way round by `net_turn`, and come back over the same point after `duration`."""
    angle, path = brief.goal("net_turn") or 1.5 * math.pi, _Path(brief, brief.state.heading)
    start, overrun = path.position, min(abs(math.tan(angle / 2)), _LONGEST_OVERRUN)
    if duration := brief.goal("duration"):
        path.radius = max(duration * path.speed / (2 * overrun + abs(angle)), path.tightest)
    path.line(overrun * path.radius)
    path.head_for(start, side=1 if angle > 0 else -1)
    return path.flown("loop", set())


def misfit_direct(spans: Spans) -> Floats:
    chord = np.hypot(northing(spans), easting(spans))
    flown = spans.change(spans.odometer) / spans.tracks.scale[spans.first]
    return np.maximum(flown / np.maximum(chord, 1.0) - 1, 0.0) / _DETOUR


def misfit_loop(spans: Spans) -> Floats:
    heading = spans.tracks.heading
    net = np.abs(spans.change(heading))
    total = spans.total("contest turning", lambda: np.abs(np.diff(heading, append=heading[-1])))
    return (np.maximum(total - net, 0.0) + np.maximum(math.pi - net, 0.0)) / _COUNTER_TURN


def northing(spans: Spans) -> Floats:
    """How far north of its begin a span ends."""
    return spans.change(spans.tracks.y) / spans.tracks.scale[spans.first]


def easting(spans: Spans) -> Floats:
    """How far east of its begin a span ends."""
    return spans.change(spans.tracks.x) / spans.tracks.scale[spans.first]


class _Path:
    """Lines and arcs over the ground, which get their times once the whole length is known."""

    def __init__(self, brief: Brief, heading: float) -> None:
        self._brief, state, limits = brief, brief.state, brief.limits
        wanted = brief.goal("speed") or limits.cruise_speed
        self.speed = min(max(wanted, limits.min_speed), limits.max_speed)
        self._first_speed = self.speed if state.fresh else state.speed * limits.over_ground(heading)
        fastest = max(self.speed, self._first_speed)
        self.radius, self.tightest = fastest**2 / limits.usual_load, fastest**2 / limits.max_load
        self.position, self.heading, self._length = state.position, heading, 0.0
        self._knots = [(0.0, self.position, heading)]

    def line(self, length: float) -> None:
        self._reach(self.position + cmath.rect(length, self.heading), length)

    def head_for(self, point: complex, side: int) -> None:
        """Turn right (1) or left (-1) until the point is ahead, or the other way if it lies inside that turn."""
        across = 1j * cmath.rect(self.radius, self.heading)
        side = side if abs(point - self.position - side * across) >= self.radius else -side
        centre = self.position + side * across
        final = cmath.phase(point - centre) + side * math.asin(min(self.radius / abs(point - centre), 1.0))
        # Rounding must not make a whole circle of no turn at all.
        angle = max((side * (final - self.heading) + 1e-6) % math.tau - 1e-6, 0.0)
        steps = math.ceil(angle / _KNOT_ANGLE)
        for _ in range(steps):
            self.heading += side * angle / steps
            self._reach(centre - side * 1j * cmath.rect(self.radius, self.heading), self.radius * angle / steps)
        self.line(abs(point - self.position))

    def flown(self, name: str, met: set[str]) -> Manoeuvre:
        """The speed changes evenly, as far as it can, and any climb is levelled off."""
        state, limits, first = self._brief.state, self._brief.limits, self._first_speed
        trajectory, time, speed = Trajectory(), 0.0, first
        wanted = (self.speed**2 - first**2) / (2 * self._length)
        acceleration = min(max(wanted, -limits.acceleration), limits.acceleration)
        for length, position, heading in self._knots:
            speed = math.sqrt(first**2 + 2 * acceleration * length)
            time = 2 * length / (first + speed) if length else 0.0
            trajectory.ground.add(time, position, cmath.rect(speed, heading))
        height = (self._brief.goal("altitude") if state.fresh else None) or state.height
        levelling = abs(state.climb_rate) / (limits.usual_load / 2)
        trajectory.height.add(0.0, height, state.climb_rate)
        trajectory.height.add(levelling, height + state.climb_rate * levelling / 2, 0.0)
        trajectory.height.cut(time)
        end: State = trajectory.state(time, limits)
        return Manoeuvre(trajectory, end, ((name, time),), frozenset(met))

    def _reach(self, position: complex, length: float) -> None:
        self.position, self._length = position, self._length + length
        self._knots.append((self._length, position, self.heading))


DIRECT = Kinematic("direct", misfit_direct, fly_direct)
LOOP = Kinematic("loop", misfit_loop, fly_loop)
NORTHING = Function("northing", "feature", northing, LENGTH)
EASTING = Function("easting", "feature", easting, LENGTH)
