"""Laying arcs and lines over the ground, while speed and height tend to their goals."""

import cmath
import math

from skygram.engine.api import Brief, Limits, Manoeuvre, Spline, State, Trajectory

_KNOT_ANGLE = math.radians(30)
"""A cubic follows this much of a circle to within 1% of its load."""
_USUAL = 0.6
"""The share of its greatest acceleration and climb rate that a mover uses when nothing hurries it."""
_STEEPEST = 0.3
"""Climb rate over speed."""


class Helm:
    """Builds one manoeuvre. The ground track is laid first, and wind decides when each knot is reached."""

    def __init__(self, brief: Brief, facing: complex | None = None) -> None:
        self.brief, self.limits = brief, brief.limits
        self.start = start = _starting(brief, facing) if brief.state.fresh else brief.state
        self.time, self.position, self.heading = 0.0, start.position, start.heading
        self.trajectory = Trajectory()
        self.met = {"initial_speed", "initial_altitude"} if brief.state.fresh else set[str]()
        self._turns: list[tuple[str, float]] = []
        self._flown = 0.0
        cruising = start.speed if start.speed >= self.limits.min_speed / 2 and start.speed else self.limits.cruise_speed
        self.seek_speed(_either(brief.goal("final_speed", "speed"), cruising))
        self.seek_height(brief.goal("final_altitude", "altitude"), brief.goal("climb_rate"))
        self._knot()

    @property
    def usual_time(self) -> float:
        """The time of a radian of an ordinary turn, which is the scale of anything that no goal fixes."""
        return self.limits.cruise_speed / self.limits.usual_load

    def seek_speed(self, speed: float, within: float | None = None) -> None:
        """Set the airspeed to reach. Call it before laying any track."""
        limits = self.limits
        grounded = self.start.height < 1 and not self.start.climb_rate
        self.speed = min(max(speed, 0.0 if grounded else limits.min_speed), limits.max_speed)
        self._speed_as_asked = self.speed == speed
        change = self.speed - self.start.speed
        rate = min(abs(change) / within, limits.acceleration) if within else limits.acceleration * _USUAL
        self._acceleration = math.copysign(rate, change)
        self.settling_time = abs(change) / rate if rate else 0.0

    def seek_height(self, height: float | None, rate: float | None = None) -> None:
        """Set the height to reach, or level off."""
        limits, start = self.limits, self.start
        most = min(limits.max_climb_rate, _STEEPEST * max(min(start.speed, self.speed), limits.min_speed))
        self.climb_rate = min(abs(rate), most) if rate else most * _USUAL
        roll = 0.0
        if start.height < 1 and start.speed < limits.min_speed and not start.climb_rate:
            if self.speed < limits.min_speed:
                height = None
            else:
                roll = (limits.min_speed - start.speed) / self._acceleration
        self._height_as_asked = height is not None and (height == start.height or (height >= 0 and most > 0))
        self.trajectory.height = _height_profile(start, height, self.climb_rate, limits, roll)

    @property
    def climbing_time(self) -> float:
        return self.trajectory.height.times[-1]

    def radius(self, rate: float | None = None) -> float:
        """The radius of a turn at this rate, or of an ordinary one, within the limit of load."""
        speed = max(self.start.speed, self.speed, self.limits.min_speed, self.limits.cruise_speed / 10)
        tightest = (speed * self.limits.downwind) ** 2 / self.limits.max_load
        return max(speed / abs(rate) if rate else speed * speed / self.limits.usual_load, tightest)

    def arc(self, angle: float, radius: float) -> None:
        """Turn through `angle`, to the right if it is positive."""
        if abs(angle) < 1e-4:
            return
        steps = math.ceil(abs(angle) / _KNOT_ANGLE)
        step, side, over_ground = angle / steps, math.copysign(radius, angle) * 1j, self.limits.over_ground
        centre = self.position + side * cmath.rect(1, self.heading)
        before = 1 / over_ground(self.heading)
        for _ in range(steps):
            middle, after = 1 / over_ground(self.heading + step / 2), 1 / over_ground(self.heading + step)
            self._flown += radius * abs(step) * (before + 4 * middle + after) / 6
            self.heading += step
            self.position, self.time = centre - side * cmath.rect(1, self.heading), self._time_at(self._flown)
            self._knot()
            before = after
        if abs(angle) > math.radians(5):
            self._turns.append(("turn", self.time))

    def line(self, duration: float) -> None:
        """Go straight for this long."""
        direction = cmath.rect(self.limits.over_ground(self.heading), self.heading)
        end = self.time + max(duration, self.usual_time / 100)
        for time in (self.settling_time, end) if self.time < self.settling_time < end else (end,):
            flown = self._flown_at(time)
            self.position += direction * (flown - self._flown)
            self.time, self._flown = time, flown
            self._knot()

    def time_to_cover(self, length: float) -> float:
        """How long this much ground takes, straight ahead."""
        return self._time_at(self._flown + max(length, 0.0) / self.limits.over_ground(self.heading)) - self.time

    def finish(self) -> Manoeuvre:
        if not self.time:
            self.line(0.0)
        if self._speed_as_asked and self.settling_time <= self.time + 1e-6:
            self.met.add("final_speed" if "final_speed" in self.brief.goals else "speed")
        if self._height_as_asked and self.climbing_time <= self.time + 1e-6:
            self.met.add("final_altitude" if "final_altitude" in self.brief.goals else "altitude")
        pieces = self._pieces()
        self.trajectory.height.cut(self.time)
        height, climb_rate = self.trajectory.height.values[-1], self.trajectory.height.slopes[-1]
        end = State(self.position, height, self.heading, self._speed_at(self.time), climb_rate)
        return Manoeuvre(self.trajectory, end, pieces, frozenset(self.met))

    def _pieces(self) -> tuple[tuple[str, float], ...]:
        """A turn is a turn whatever else goes on. After it, a climb outranks a change of speed."""
        pieces, least = self._turns, self.usual_time / 5
        for name, end in ("climb", self.climbing_time), ("accelerate", self.settling_time), ("straight", self.time):
            if min(end, self.time) > (pieces[-1][1] if pieces else 0.0) + least:
                pieces.append((name, min(end, self.time)))
        return (*pieces[:-1], (pieces[-1][0] if pieces else "straight", self.time))

    def _knot(self) -> None:
        speed = self._speed_at(self.time) * self.limits.over_ground(self.heading)
        self.trajectory.ground.add(self.time, self.position, cmath.rect(speed, self.heading))

    def _speed_at(self, time: float) -> float:
        return self.speed if time >= self.settling_time else self.start.speed + self._acceleration * time

    def _flown_at(self, time: float) -> float:
        ramp = min(time, self.settling_time)
        return (self.start.speed + self._acceleration * ramp / 2) * ramp + self.speed * (time - ramp)

    def _time_at(self, flown: float) -> float:
        on_ramp = (self.start.speed + self.speed) / 2 * self.settling_time
        if flown >= on_ramp:
            return self.settling_time + ((flown - on_ramp) / self.speed if self.speed else 0.0)
        speed = math.sqrt(max(self.start.speed**2 + 2 * self._acceleration * flown, 0.0))
        return (speed - self.start.speed) / self._acceleration


def _either(value: float | None, default: float) -> float:
    return default if value is None else value


def _starting(brief: Brief, facing: complex | None) -> State:
    """The state in which a mover appears: the one that its first segment asks for."""
    state, limits = brief.state, brief.limits
    speed = min(max(_either(brief.goal("initial_speed", "speed"), state.speed), 0.0), limits.max_speed)
    height = max(_either(brief.goal("initial_altitude", "altitude"), state.height), 0.0)
    if speed < limits.min_speed:
        speed, height = (speed, 0.0) if "initial_speed" in brief.goals or not height else (limits.min_speed, height)
    heading = cmath.phase(facing) if facing else state.heading
    return State(state.position, height if limits.max_climb_rate else 0.0, heading, speed)


def _height_profile(start: State, goal: float | None, rate: float, limits: Limits, delay: float) -> Spline[float]:
    """Pull to the climb rate, hold it, and level off at the goal."""
    profile: Spline[float] = Spline()
    height, slope, pull = start.height, start.climb_rate, limits.usual_load / 2
    profile.add(0.0, height, slope)
    if slope < 0:
        pull = max(pull, slope * slope / (2 * max(height, 1e-6)))
    level = height + slope * abs(slope) / (2 * pull)
    goal = level if goal is None or not rate else max(goal, 0.0)
    if not slope and abs(goal - height) < 1e-3:
        return profile
    profile.add(delay, height, slope)
    side = math.copysign(1, goal - level)
    peak = side * min(rate, math.sqrt(max(side * (goal - height) * pull + slope * slope / 2, 0.0)))
    time = delay + abs(peak - slope) / pull
    height += (slope + peak) / 2 * (time - delay)
    profile.add(time, height, peak)
    levelling = peak * abs(peak) / (2 * pull)
    if peak:
        time += max((goal - levelling - height) / peak, 0.0)
        profile.add(time, goal - levelling, peak)
    profile.add(time + abs(peak) / pull, goal, 0.0)
    return profile
