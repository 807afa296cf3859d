"""What may interrupt a stage. Each trigger reads only what its team knows, and says how long it can wait."""

import math
from collections.abc import Callable

from skygram.engine.api import LENGTH, NUMBER, TIME, Cue, Event, Function, Parameter
from skygram.plugins.behaviour.forces import LONGEST_WAIT, Who, airborne_foes, closing_speed, flier, members_of, sight


def call(cue: Cue, word: str) -> float:
    """The team has heard the word, or thinks so, and has not yet acted on it."""
    return _on_news(cue, lambda event: event.kind == "call" and event.text == word.lower())


def fired_upon(cue: Cue) -> float:
    """The team notices a weapon that was fired at a member during this stage, and is still flying."""
    flying = {shot.id for shot in cue.world.projectiles if shot.begin >= cue.since and shot.end > cue.world.now}
    return _on_news(cue, lambda event: event.kind == "launch" and event.weapon in flying)


def loss(cue: Cue, of: Who, over: float) -> float:
    """One of these is newly lost, and with it more than a share of them. By default they are the team itself."""
    members = flier(cue, "loss").unit.members if of is None else members_of(cue.world, of)
    lost = {member.id for member in members if member.lost is not None}
    if len(lost) <= over * len(members):
        return math.inf
    return _on_news(cue, lambda event: event.kind == "loss" and event.target in lost)


def incursion(cue: Cue, within: float) -> float:
    """The team detects a hostile aircraft within this range."""
    world, actor, wait = cue.world, flier(cue, "incursion"), LONGEST_WAIT
    for distance, foe in airborne_foes(world, actor):
        gap = distance - min(within, sight(actor.unit, foe, world.now))
        wait = min(wait, gap / closing_speed(actor.unit, foe.unit))
    return max(wait, 0.0)


def reaching(cue: Cue, place: complex, within: float) -> float:
    """The team is within this range of a place."""
    actor = flier(cue, "reaching")
    return max(abs(actor.position(cue.world.now) - place) - within, 0.0) / actor.unit.number("max_speed", 1.0)


def elapsed(cue: Cue, time: float) -> float:
    """The stage has lasted this long."""
    return max(cue.since + time - cue.world.now, 0.0)


def clock(cue: Cue, time: float) -> float:
    """The mission has lasted this long."""
    return max(time - cue.world.now, 0.0)


def _on_news(cue: Cue, answers: Callable[[Event], bool]) -> float:
    unit = flier(cue, "on").unit
    rest = [event for event in unit.news if not answers(event)]
    fires, unit.news = len(rest) < len(unit.news), rest
    return 0.0 if fires else math.inf


FUNCTIONS = (
    Function("call", "trigger", call, parameters=(Parameter("word", "text"),)),
    Function("fired_upon", "trigger", fired_upon),
    Function("loss", "trigger", loss, parameters=(Parameter("of", "any", None), Parameter("over", NUMBER, 0.0))),
    Function("incursion", "trigger", incursion, parameters=(Parameter("within", LENGTH),)),
    Function("reaching", "trigger", reaching, parameters=(Parameter("place", "place"), Parameter("within", LENGTH))),
    Function("elapsed", "trigger", elapsed, parameters=(Parameter("time", TIME),)),
    Function("clock", "trigger", clock, parameters=(Parameter("time", TIME),)),
)
