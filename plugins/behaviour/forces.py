"""Who is who in the generator's world, and who can see whom."""

import math
from collections.abc import Iterator
from typing import Any, TypeAlias

from skygram.engine.api import Actor, Cue, InputError, Member, Unit, World, did_you_mean

Who: TypeAlias = str | tuple[str, ...] | None
"""A side, a role or a team, or several. None is anyone."""

NEUTRAL = "neutral"
LONGEST_WAIT = 30.0
"""Seconds between looks at the sky, so that a newcomer is not missed."""


def listed(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,) if value else ()


def is_one_of(unit: Unit, who: Who) -> bool:
    team = unit.team
    return who is None or not {team.side, team.role, team.name}.isdisjoint(listed(who))


def units_of(world: World, who: Who) -> list[Unit]:
    """The units meant. A name that no team of the grammar answers to is a slip, and is refused."""
    teams = [team for mission in world.tables.missions.values() for team in mission.teams]
    known = {
        name for team in (*teams, *(unit.team for unit in world.units)) for name in (team.side, team.role, team.name)
    }
    for name in listed(who):
        if not isinstance(name, str):
            raise InputError("expected a side, a role or a team, or a list of them")
        if name not in known:
            raise InputError(f"'{name}' is no side, role or team", hint=did_you_mean(name, known))
    return [unit for unit in world.units if is_one_of(unit, who)]


def members_of(world: World, who: Who) -> list[Member]:
    return [member for unit in units_of(world, who) for member in unit.members]


def flier(cue: Cue, function: str) -> Actor:
    if cue.actor is None:
        raise InputError(f"`{function}` needs someone to do it", hint="Move it from the mission into a tactic.")
    return cue.actor


def domain(unit: Unit) -> str:
    """What a weapon must be made `against` to attack this unit."""
    return unit.attributes.get("domain", "air")


def are_foes(one: Unit, other: Unit) -> bool:
    return one.team.side != other.team.side and NEUTRAL not in (one.team.side, other.team.side)


def sight(observer: Unit, other: Actor, time: float) -> float:
    """The range at which the observer detects the other. What flies under its `radar_floor` it must see by eye."""
    floor = observer.number("radar_floor")
    low = floor > 0 and domain(other.unit) == "air" and other.trajectory.height.at(time)[0] < floor
    return observer.number("visual_range") if low else observer.number("detection_range", math.inf)


def airborne_foes(world: World, actor: Actor) -> Iterator[tuple[float, Actor]]:
    """Each with its range, whether it is detected or not."""
    here = actor.position(world.now)
    for other in world.actors:
        if other.members and are_foes(actor.unit, other.unit) and domain(other.unit) == "air":
            yield abs(other.position(world.now) - here), other


def closing_speed(one: Unit, other: Unit) -> float:
    """The fastest that the range between two units can shrink."""
    return max(one.number("max_speed") + other.number("max_speed"), 1e-3)


def tick(world: World, time: float) -> float:
    """The next instant at which the tracks are sampled."""
    step = world.tables.parameters["simulation_step"]
    return step * math.ceil(time / step - 1e-9)
