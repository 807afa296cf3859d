"""Radio calls, which each team may hear, miss or mishear."""

import math
from functools import partial

from attrs import evolve

from skygram.engine.api import NUMBER, TIME, Cue, Event, Function, Parameter, Unit, World
from skygram.plugins.behaviour.forces import Who, flier, listed, members_of, tick, units_of

_ROLL_CALL = 10.0
"""Seconds between counts of the losses."""


def radio(cue: Cue, word: str, by: Who, after: float, chance: float, limit: float) -> None:
    """Make a call, now or later, unless the word has been said `limit` times by then."""
    world = cue.world
    units = [flier(cue, "radio").unit] if by is None else units_of(world, by)
    if limit > 0 and world.rng.random() < chance:
        world.at(tick(world, world.now + after), partial(_broadcast, world, word, units, limit))


def radio_on_loss(cue: Cue, word: str, of: Who, over: float, after: float) -> None:
    """A standing order: once more than a share of these are lost, one of them calls, or else another of their side."""
    world, members = cue.world, members_of(cue.world, of)

    def count() -> None:
        if sum(member.lost is not None for member in members) > over * len(members):
            callers = [*units_of(world, of), *units_of(world, members[0].unit.team.side)]
            world.at(tick(world, world.now + after), partial(_broadcast, world, word, callers, math.inf))
        elif over < 1:
            world.at(world.now + _ROLL_CALL, count)

    count()


def _broadcast(world: World, word: str, callers: list[Unit], limit: float) -> None:
    text = word.upper()
    present = [actor.members[0] for unit in callers for actor in world.actors if actor.unit is unit and actor.members]
    if not present or sum(event.kind == "call" and event.text == text for event in world.events) >= limit:
        return
    world.events.append(event := Event(world.now, "call", present[0].id, text=text))
    for unit in units_of(world, present[0].unit.team.side):
        if heard := _as_heard(world, unit, word.lower()):
            delay = world.draw(world.tables.types[unit.team.type].get("reaction_time", 0.0))
            world.at(world.now + delay, partial(world.tell, unit, evolve(event, text=heard)))


def _as_heard(world: World, unit: Unit, word: str) -> str | None:
    attributes = unit.attributes
    if word in listed(attributes.get("deaf_to")) or world.rng.random() >= unit.number("hearing", 1.0):
        return None
    return attributes.get("hears_instead") if word in listed(attributes.get("mishears")) else word


FUNCTIONS = (
    Function(
        "radio",
        "action",
        radio,
        parameters=(
            Parameter("word", "text"),
            Parameter("by", "any", None),
            Parameter("after", TIME, 0.0),
            Parameter("chance", NUMBER, 1.0),
            Parameter("limit", NUMBER, math.inf),
        ),
    ),
    Function(
        "radio_on_loss",
        "action",
        radio_on_loss,
        parameters=(
            Parameter("word", "text"),
            Parameter("of", "any"),
            Parameter("over", NUMBER, 0.0),
            Parameter("after", TIME, 0.0),
        ),
    ),
)
