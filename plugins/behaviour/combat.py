"""Shots and losses, by notional odds from the attributes of types and teams."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

from skygram.engine.api import (
    NUMBER,
    Actor,
    Cue,
    Event,
    Function,
    InputError,
    Member,
    Note,
    Parameter,
    Projectile,
    Unit,
    World,
)
from skygram.plugins.behaviour.forces import (
    LONGEST_WAIT,
    NEUTRAL,
    are_foes,
    domain,
    flier,
    is_one_of,
    listed,
    sight,
    tick,
    units_of,
)

_GRAVITY = 9.81
_SAME_SPOT = 500.0
"""A release at a place is meant for the site within this many metres of it."""
_CLOSING = 400.0
"""Metres a second at which a foe is expected to come into reach. A faster one is only fired at a little late."""
_SALVO = 5.0
"""A site that was destroyed this many seconds ago is still hit."""
_PAUSE = 2.0
"""Seconds between releases, and the least between looks for a shot."""


def release(cue: Cue, store: str, at: complex, count: float) -> None:
    """Each member that carries the store releases up to `count` of them at a place."""
    world, actor = cue.world, flier(cue, "release")
    sites = [site for site in world.actors if domain(site.unit) != "air" and abs(site.position(0) - at) < _SAME_SPOT]
    aim = min(sites, key=lambda site: abs(site.position(0) - at)).members[0] if sites else at
    carriers = [member for turn in range(int(count)) for member in actor.members if member.stores[store] > turn]
    for order, member in enumerate(carriers):
        world.at(tick(world, world.now + order * _PAUSE), partial(_launch, world, member, store, aim, at))


def weapons_free(cue: Cue) -> None:
    """A standing order: fire on each foe that is detected, in reach and not already under fire.

    In a mission it is given to every team, and in a tactic to the team that flies it.
    """
    world = cue.world
    for unit in [cue.actor.unit] if cue.actor else world.units:
        if not unit.attributes.get("holds_fire"):
            unit.attributes["holds_fire"] = True
            units_of(world, unit.attributes.get("prey"))
            world.at(tick(world, max(world.now, unit.number("begin"))), _Gunner(world, unit).look)


class _Gunner:
    """Looks for a shot for one unit, as seldom as the ranges allow."""

    def __init__(self, world: World, unit: Unit) -> None:
        self.world, self.unit = world, unit
        mistaken = world.rng.random() < unit.number("mistakes")
        prey, self.shots = unit.attributes.get("prey"), unit.number("shots", math.inf)
        self.choices: dict[Unit, list[tuple[str, float]]] = {}
        for other in world.units:
            if (are_foes(unit, other) and is_one_of(other, prey)) or (mistaken and other.team.side == NEUTRAL):
                stores = [(store, world.tables.types[store]) for _, store in unit.team.stores]
                self.choices[other] = [
                    (store, unit.number("reach", world.draw(kind.get("reach", 0.0))))
                    for store, kind in stores
                    if domain(other) in listed(kind.get("against"))
                ]
        self._take_stock()

    def _take_stock(self) -> None:
        armed = {store for member in self.unit.members for store in +member.stores}
        usable = {other: [pair for pair in stores if pair[0] in armed] for other, stores in self.choices.items()}
        self.choices = {other: stores for other, stores in usable.items() if stores}

    def look(self) -> None:
        world, unit = self.world, self.unit
        if self.choices and self.shots >= 1 and any(member.lost is None for member in unit.members):
            waits = [self._try(actor) for actor in world.actors if actor.unit is unit]
            world.at(tick(world, world.now + max(min(waits, default=LONGEST_WAIT), _PAUSE)), self.look)

    def _try(self, actor: Actor) -> float:
        """Fire once if there is a shot, and say when to look again."""
        world, unit, now = self.world, self.unit, self.world.now
        here, wait = actor.position(now), 4 * LONGEST_WAIT
        for other in world.actors:
            if stores := self.choices.get(other.unit):
                there = other.position(now)
                distance = abs(there - here)
                gap = distance - max(reach for _, reach in stores)
                if gap <= 0 and distance <= sight(unit, other, now) and self._fire(actor, other, there, distance):
                    return unit.number("refire_time", 10.0)
                wait = min(wait, max(gap / _CLOSING, 5 * _PAUSE))
        return wait

    def _fire(self, actor: Actor, other: Actor, there: complex, distance: float) -> bool:
        world = self.world
        under_fire = {shot.aim for shot in world.projectiles if shot.end >= world.now}
        free = [member for member in other.members if member not in under_fire]
        for store, reach in self.choices[other.unit] if free and actor.members else ():
            shooter = max(actor.members, key=lambda member: member.stores[store])
            if distance <= reach and shooter.stores[store]:
                _launch(world, shooter, store, free[world.rng.integers(len(free))], there)
                self.shots -= 1
                self._take_stock()
                return True
        return False


def _launch(world: World, shooter: Member, store: str, aim: Member | complex, there: complex) -> None:
    actor = world.actor_of(shooter)
    if actor is None or not shooter.stores[store]:
        return
    shooter.stores[store] -= 1
    kind, now = world.draw_type(store), world.now
    hits = world.rng.random() < shooter.unit.number("odds", kind.get("odds", 1.0))
    miss = 0.0 if hits else kind.get("miss_distance", 0.0)
    end = tick(world, now + _flight_time(world, actor, store, kind, there))
    world.projectiles.append(shot := Projectile(world.new_id(), store, shooter, aim, now, end, miss))
    victim = aim if isinstance(aim, Member) else None
    world.events.append(launch := shot.event(now, "launch"))
    world.at(end, partial(_arrive, world, shot, hits))
    if kind.get("against"):
        world.notes.append(Note(now, "activity", "threat_engagement", shooter, end=end))
    if victim and domain(victim.unit) == "air":
        world.at(now + victim.unit.number("warning_time"), partial(world.tell, victim.unit, launch))


def _flight_time(world: World, actor: Actor, store: str, kind: Mapping[str, Any], there: complex) -> float:
    """A bomb takes at least as long as it would to fall."""
    if not kind.get("speed"):
        raise InputError(f"type '{store}' cannot be released without a `speed`")
    height = actor.trajectory.height.at(world.now)[0]
    falling = 0.0 if kind.get("against") else math.sqrt(2 * max(height, 0.0) / _GRAVITY)
    return max(abs(there - actor.position(world.now)) / kind["speed"], falling, 3 * _PAUSE)


def _arrive(world: World, shot: Projectile, hits: bool) -> None:
    victim = shot.aim if isinstance(shot.aim, Member) else None
    kinds = [] if victim and domain(victim.unit) == "air" else ["impact"]
    if victim:
        killed = hits and world.actor_of(victim) is not None
        in_salvo = hits and bool(kinds) and victim.lost is not None and world.now - victim.lost <= _SALVO
        kinds += ["hit", "kill"] if killed else ["hit"] if in_salvo else ["miss"]
    world.events += [shot.event(world.now, kind) for kind in kinds]
    if victim and "kill" in kinds:
        world.lose(victim)
        world.notes.append(Note(world.now, "activity", "shot_down", victim, end=math.inf))
        for unit in units_of(world, victim.unit.team.side):
            world.tell(unit, Event(world.now, "loss", target=victim.id))


FUNCTIONS = (
    Function(
        "release",
        "action",
        release,
        parameters=(Parameter("store", "type"), Parameter("at", "place"), Parameter("count", NUMBER, 1.0)),
    ),
    Function("weapons_free", "action", weapons_free),
)
