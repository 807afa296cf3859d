"""Laying out places and times."""

import cmath
import math

from skygram.engine.api import ANGLE, LENGTH, NUMBER, TIME, Cue, Function, InputError, Parameter, did_you_mean
from skygram.plugins.behaviour.forces import airborne_foes, flier, sight


def offset(cue: Cue, origin: complex, distance: float, bearing: float | None) -> complex:
    """At a range from a place, on a bearing or else on any."""
    return origin + cmath.rect(distance, cue.world.rng.uniform(0, math.tau) if bearing is None else bearing)


def along(cue: Cue, start: complex, end: complex, share: float, ahead: float, aside: float) -> complex:
    """A share of the way from one place to another, then further ahead, and aside to the right."""
    return start + share * (end - start) + complex(ahead, aside) * cmath.rect(1, cmath.phase(end - start))


def time_to(cue: Cue, place: complex) -> float:
    """How long the team needs to fly straight to a place, at its `speed` and in today's wind."""
    actor = flier(cue, "time_to")
    way = place - actor.position(cue.world.now)
    speed = actor.unit.number("speed", actor.unit.number("cruise_speed"))
    return abs(way) / max(speed + (cue.world.wind * cmath.rect(1, -cmath.phase(way))).real, speed / 2)


def schedule(cue: Cue, window: str, after: float, lasting: float) -> None:
    """Fix a window of the plan, counting from now."""
    begin = float(round(cue.world.now + after))
    cue.world.windows[window] = begin, begin + round(lasting)


def mark(cue: Cue, name: str, lead: float) -> None:
    """Move a place to where the nearest detected foe will be in `lead` seconds. With none, it stays."""
    world, actor = cue.world, flier(cue, "mark")
    if name not in world.places:
        raise InputError(f"there is no place '{name}'", hint=did_you_mean(name, world.places))
    seen = [pair for pair in airborne_foes(world, actor) if pair[0] <= sight(actor.unit, pair[1], world.now)]
    if seen:
        position, velocity = min(seen, key=lambda pair: pair[0])[1].trajectory.ground.at(world.now)
        world.places[name] = position + velocity * lead


FUNCTIONS = (
    Function(
        "offset",
        "position",
        offset,
        "place",
        (Parameter("from", "place"), Parameter("range", LENGTH), Parameter("bearing", ANGLE, None)),
    ),
    Function(
        "along",
        "position",
        along,
        "place",
        (
            Parameter("from", "place"),
            Parameter("to", "place"),
            Parameter("share", NUMBER, 0.0),
            Parameter("ahead", LENGTH, 0.0),
            Parameter("aside", LENGTH, 0.0),
        ),
    ),
    Function("time_to", "position", time_to, TIME, (Parameter("place", "place"),)),
    Function(
        "schedule",
        "action",
        schedule,
        parameters=(Parameter("window", "window"), Parameter("after", TIME), Parameter("lasting", TIME)),
    ),
    Function("mark", "action", mark, parameters=(Parameter("place", "text"), Parameter("lead", TIME, 0.0))),
)
