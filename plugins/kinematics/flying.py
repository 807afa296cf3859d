"""Flying each kind of segment to its goals, with the end time given or solved for (§7.2)."""

import cmath
import math

from skygram.engine.api import Brief, Manoeuvre
from skygram.plugins.kinematics.steering import Helm


def fly_straight(brief: Brief) -> Manoeuvre:
    """Go straight. With a goal of `final_range` or `approach`, first turn on to the place or away from it."""
    aim = brief.goals.get("final_range") or brief.goals.get("approach")
    if aim is None:
        helm = Helm(brief)
        _run(helm)
        return helm.finish()
    place, stop, approach = aim.arguments[0], brief.goal("final_range"), brief.goals.get("approach")
    if approach and approach.arguments != aim.arguments:
        approach = None
    ahead = place - brief.state.position
    closing = approach.value > 0 if approach else abs(ahead) > (stop or 0.0)
    helm = Helm(brief, facing=ahead if closing else -ahead)
    helm.met |= {"final_range", "approach"} if approach else {"final_range"}
    if stop is not None and closing != (abs(ahead) > stop):
        helm.line(helm.usual_time / 5)
        return helm.finish()
    radius = helm.radius(brief.goal("turn_rate"))
    helm.arc(_angle_to(helm, place, radius) if closing else _off_heading(helm, -ahead), radius)
    if stop is None:
        _run(helm)
    else:
        helm.line(max(helm.time_to_cover(_length_to_range(helm, place, stop, closing)), helm.usual_time / 5))
    return helm.finish()


def fly_turn(brief: Brief) -> Manoeuvre:
    """Turn by `net_turn`, by `turned` to either side, or to `aim` at a place; at `turn_rate` or over `duration`."""
    helm = Helm(brief)
    angle, rate, duration = brief.goal("net_turn"), brief.goal("turn_rate"), brief.goal("duration")
    if angle is not None:
        helm.met.add("net_turn")
    elif aim := brief.goals.get("aim"):
        angle = _angle_to(helm, aim.arguments[0], helm.radius(rate))
        angle -= math.copysign(aim.value, angle)
        helm.met.add("aim")
    else:
        size = brief.goal("turned", "total_turn")
        if size is not None:
            helm.met.add("turned" if "turned" in brief.goals else "total_turn")
        elif duration is not None:
            size = duration * helm.speed / helm.radius(rate)
        else:
            size = math.radians(brief.rng.uniform(20, 70))
        angle = size if brief.rng.random() < 0.5 else -size
    if rate is None and duration:
        rate = angle / duration
    radius = helm.radius(rate)
    helm.arc(angle, radius)
    if rate and math.isclose(helm.speed / radius, abs(rate), rel_tol=0.05):
        helm.met.add("turn_rate")
    _timed(helm, duration)
    return helm.finish()


def fly_climb(brief: Brief) -> Manoeuvre:
    """Climb or descend to `final_altitude` or by `climb`, at `climb_rate` or over `duration`."""
    helm = Helm(brief)
    start = helm.start.height
    height, change = brief.goal("final_altitude"), brief.goal("climb")
    rate, duration = brief.goal("climb_rate"), brief.goal("duration")
    if height is None:
        height = start + (_some_climb(helm, rate, duration) if change is None else change)
        if change is not None and height >= 0:
            helm.met.add("climb")
    if duration and not rate:
        rate = (height - start) / duration
    helm.seek_height(height, rate)
    if not rate and "final_speed" in brief.goals and 0 < helm.climbing_time < helm.settling_time:
        # Arrive at the speed and the height together, as a landing must.
        helm.seek_height(height, (height - start) / helm.settling_time)
    if rate and math.isclose(helm.climb_rate, math.copysign(1, height - start) * rate, rel_tol=0.05):
        helm.met.add("climb_rate")
    helm.line(max(helm.climbing_time, duration or helm.usual_time / 5))
    _timed(helm, duration)
    return helm.finish()


def fly_accelerate(brief: Brief) -> Manoeuvre:
    """Speed up or slow down to `final_speed`, over `duration`. On the ground, stay there."""
    helm = Helm(brief)
    speed, duration = brief.goal("final_speed"), brief.goal("duration")
    if speed is None:
        change = brief.limits.cruise_speed * brief.rng.uniform(0.1, 0.2)
        speed = helm.start.speed + math.copysign(change, brief.limits.cruise_speed - helm.start.speed)
    helm.seek_speed(speed, duration)
    helm.seek_height(None if helm.start.height < 1 else brief.goal("final_altitude", "altitude"))
    helm.line(max(helm.settling_time, duration or helm.usual_time / 5))
    _timed(helm, duration)
    return helm.finish()


def _run(helm: Helm) -> None:
    """Go straight for `length` or what is left of `duration`."""
    length, duration = helm.brief.goal("length"), helm.brief.goal("duration")
    if length is not None:
        helm.line(helm.time_to_cover(length))
        helm.met.add("length")
    elif duration is not None:
        helm.line(duration - helm.time)
    else:
        changing = {"final_speed": helm.settling_time, "final_altitude": helm.climbing_time}
        needed = [time - helm.time for name, time in changing.items() if name in helm.brief.goals]
        helm.line(max([helm.usual_time * helm.brief.rng.uniform(2, 5), *needed]))
    _timed(helm, duration)


def _timed(helm: Helm, duration: float | None) -> None:
    """Wind and levelling off stretch a segment a little, which still counts as on time."""
    if duration is not None and math.isclose(helm.time, duration, rel_tol=0.15):
        helm.met.add("duration")


def _some_climb(helm: Helm, rate: float | None, duration: float | None) -> float:
    time = duration or helm.usual_time * helm.brief.rng.uniform(1, 2)
    if rate is not None:
        return rate * time
    size, usual = helm.climb_rate * time / 2, helm.brief.goal("altitude")
    descend = helm.brief.rng.random() < 0.5 if usual is None else helm.start.height > usual
    return -size if descend and helm.start.height > 2 * size else size


def _off_heading(helm: Helm, direction: complex) -> float:
    return cmath.phase(direction * cmath.rect(1, -helm.heading)) if direction else 0.0


def _angle_to(helm: Helm, place: complex, radius: float) -> float:
    """The turn that ends pointing at the place: the shorter way, unless the place lies inside that circle."""
    off = _off_heading(helm, place - helm.position)
    if abs(off) < 1e-4:
        return 0.0
    side = math.copysign(1, off)
    across = 1j * cmath.rect(radius, helm.heading)
    if abs(place - helm.position - side * across) < radius:
        side = -side
    from_centre = place - helm.position - side * across
    heading = cmath.phase(from_centre) + side * math.asin(min(radius / abs(from_centre), 1.0))
    return side * ((side * (heading - helm.heading)) % math.tau)


def _length_to_range(helm: Helm, place: complex, stop: float, closing: bool) -> float:
    """How far ahead the track meets the circle of radius `stop` about the place."""
    ahead = (place - helm.position) * cmath.rect(1, -helm.heading)
    half_chord = math.sqrt(max(stop * stop - ahead.imag * ahead.imag, 0.0))
    return ahead.real - half_chord if closing else ahead.real + half_chord
