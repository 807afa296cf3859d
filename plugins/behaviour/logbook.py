"""Writing the generator's log, and asking it what happened. Nothing here reads a track."""

import math
from collections.abc import Iterable

from skygram.engine.api import NUMBER, TIME, Cue, Function, Member, Note, Parameter, Unit, World
from skygram.plugins.behaviour.forces import Who, flier, members_of, units_of


def note(cue: Cue, text: str) -> None:
    """Remark that the team has done something, for `first` and `answered` to find."""
    member = cue.actor.members[0] if cue.actor and cue.actor.members else None
    cue.world.notes.append(Note(cue.world.now, "remark", text, member))


def begin_phase(cue: Cue, name: str) -> None:
    """A phase of the mission begins, unless it has already."""
    cue.world.notes.append(Note(cue.world.now, "phase", name))


def doing(cue: Cue, activity: str) -> None:
    """From now on, this is what the members are doing."""
    cue.world.notes += [Note(cue.world.now, "activity", activity, member) for member in flier(cue, "doing").members]


def dodged(cue: Cue, activity: str) -> None:
    """During the stage that now ends, this is what each member was doing while a weapon flew at it."""
    world, unit = cue.world, flier(cue, "dodged").unit
    for shot in world.projectiles:
        if isinstance(shot.aim, Member) and shot.aim.unit is unit and shot.end > cue.since:
            world.notes.append(
                Note(max(shot.begin, cue.since), "activity", activity, shot.aim, end=min(shot.end, world.now))
            )


def log_objective(cue: Cue, name: str, achieved: bool) -> None:
    cue.world.notes.append(Note(cue.world.now, "objective", name, value="achieved" if achieved else "failed"))


def log_contract(cue: Cue, name: str, called: bool, kept: bool) -> None:
    verdict = "not_called" if not called else "kept" if kept else "broken"
    cue.world.notes.append(Note(cue.world.now, "contract", name, value=verdict))


def first(cue: Cue, what: str, by: Who, at: Who) -> float:
    """When an event of this kind, a call of this word or a note of this name first came. Infinity if never."""
    sources, targets = (None if who is None else members_of(cue.world, who) for who in (by, at))
    return min(_times(cue.world, what, sources, targets), default=math.inf)


def happened(cue: Cue, what: str, by: Who, at: Who) -> bool:
    return first(cue, what, by, at) < math.inf


def answered(cue: Cue, word: str, what: str, by: Who, within: float) -> bool:
    """After each call of the word, every one of these teams that still flies does `what` in time."""
    world = cue.world
    return all(
        _gone(unit, call + within) or any(0 <= time - call <= within for time in _times(world, what, unit.members))
        for call in _times(world, word)
        for unit in units_of(world, by)
    )


def all_done(cue: Cue, what: str, by: Who, before: float) -> bool:
    """Every one of these teams that still flies at that time has done `what` by then."""
    world = cue.world
    return all(
        _gone(unit, before) or any(time <= before for time in _times(world, what, unit.members))
        for unit in units_of(world, by)
    )


def lost(cue: Cue, who: Who, before: float) -> float:
    """The share of these that were lost up to that time."""
    members = members_of(cue.world, who)
    return sum(member.lost is not None and member.lost <= before for member in members) / max(len(members), 1)


def when_lost(cue: Cue, who: Who, over: float) -> float:
    """When more than a share of these had been lost. Infinity if never."""
    members = members_of(cue.world, who)
    times = sorted(math.inf if member.lost is None else member.lost for member in members)
    return [*times, math.inf][min(math.floor(over * len(members)), len(members))]


def inside(cue: Cue, time: float, window: str) -> bool:
    begin, end = cue.world.windows.get(window, (0.0, math.inf))
    return begin <= time <= end and time < math.inf


def _gone(unit: Unit, time: float) -> bool:
    return all(member.lost is not None and member.lost <= time for member in unit.members)


def _times(
    world: World, what: str, sources: Iterable[Member] | None = None, targets: Iterable[Member] | None = None
) -> list[float]:
    by, at = (None if members is None else {member.id for member in members} for members in (sources, targets))
    facts = [(e.time, e.source, e.target) for e in world.events if what in (e.kind, (e.text or "").lower())]
    facts += [(n.time, n.source, None) for n in world.notes if n.name == what and n.value is None]
    return [time for time, source, target in facts if (by is None or source in by) and (at is None or target in at)]


_WHAT, _BY, _AT = Parameter("what", "text"), Parameter("by", "any", None), Parameter("at", "any", None)
_NAME, _WHO = Parameter("name", "text"), Parameter("who", "any")

FUNCTIONS = (
    Function("note", "action", note, parameters=(Parameter("text", "text"),)),
    Function("begin_phase", "action", begin_phase, parameters=(_NAME,)),
    Function("doing", "action", doing, parameters=(Parameter("activity", "text"),)),
    Function("dodged", "action", dodged, parameters=(Parameter("activity", "text"),)),
    Function("log_objective", "action", log_objective, parameters=(_NAME, Parameter("achieved", "truth"))),
    Function(
        "log_contract",
        "action",
        log_contract,
        parameters=(_NAME, Parameter("called", "truth"), Parameter("kept", "truth")),
    ),
    Function("first", "position", first, TIME, (_WHAT, _BY, _AT)),
    Function("happened", "position", happened, "truth", (_WHAT, _BY, _AT)),
    Function(
        "answered", "position", answered, "truth", (Parameter("word", "text"), _WHAT, _BY, Parameter("within", TIME))
    ),
    Function("all_done", "position", all_done, "truth", (_WHAT, _BY, Parameter("before", TIME, math.inf))),
    Function("lost", "position", lost, NUMBER, (_WHO, Parameter("before", TIME, math.inf))),
    Function("when_lost", "position", when_lost, TIME, (_WHO, Parameter("over", NUMBER, 0.0))),
    Function("inside", "position", inside, "truth", (Parameter("time", TIME), Parameter("window", "window"))),
)
