"""Dividing assets into teams, and putting each where and when it starts (§7.1)."""

import cmath
import math
from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

from skygram.engine.errors import InputError, Location
from skygram.engine.flight import Goal, Limits, State
from skygram.engine.generator.formation import Lead
from skygram.engine.generator.interpreter import Interpreter
from skygram.engine.generator.nodes import Node
from skygram.engine.generator.planner import Planner
from skygram.engine.generator.rendezvous import OVERTAKE
from skygram.engine.tables import Team
from skygram.engine.world import Actor, Cue, Member, Unit, World

MOST_MEMBERS = 1000
_LIMITS = ("min_speed", "cruise_speed", "max_speed", "acceleration", "usual_load", "max_load", "max_climb_rate")
_STRONGEST_WIND = 0.2
"""As a share of the cruising speed."""
_RESERVE = 0.8
"""The share of its load, acceleration and climb rate that a lead uses. The rest is for wind and for wingmen."""


def muster(team: Team, interpreter: Interpreter, location: Location | None) -> Unit:
    """Draw a team's size and attributes."""
    world = interpreter.world
    if team.most > MOST_MEMBERS:
        raise InputError(f"team '{team.name}' has more than {MOST_MEMBERS} members", location)
    own = {name: interpreter.value(expression, Cue(world)) for name, expression in team.attributes.items()}
    unit = Unit(team, {**world.draw_type(team.type), **own})
    for name in ("start", "facing"):
        if not isinstance(unit.attributes.get(name, 0j), complex):
            raise InputError(f"`{name}` of team '{team.name}' must be a place", location)
    for number in range(world.rng.integers(team.least, team.most + 1)):
        stores = Counter({store: count for count, store in team.stores})
        unit.members.append(Member(world.new_id(), _callsign(unit.attributes.get("callsign"), number), unit, stores))
    world.units.append(unit)
    return unit


def _callsign(callsign: Any, number: int) -> str | None:
    """The members take the names of a list in turn."""
    names = callsign if isinstance(callsign, tuple) else (callsign,)
    return f"{names[number % len(names)]} {number // len(names) + 1}" if callsign else None


def limits_of(name: str, attributes: Mapping[str, Any], world: World, location: Location | None = None) -> Limits:
    """What the lead of a team may ask of its type."""
    for key in _LIMITS:
        value = attributes.get(key)
        if (
            not isinstance(value, int | float)
            or value < 0
            or (value == 0 and key not in ("min_speed", "max_climb_rate"))
        ):
            hint = "Give it one, or declare it `like` a type of the library's airframes.sky."
            raise InputError(f"type '{name}' cannot be flown without a positive `{key}`", location, hint)
    low, cruise, high, acceleration, usual_load, max_load, climb = (float(attributes[key]) for key in _LIMITS)
    if not low <= cruise <= high:
        raise InputError(f"the `cruise_speed` of type '{name}' is not between its least and its greatest", location)
    wind = world.wind * min(_STRONGEST_WIND * cruise / (abs(world.wind) or 1.0), 1.0)
    high = max(high / (OVERTAKE * (1 + abs(wind) / cruise)), low)
    max_load *= _RESERVE
    return Limits(
        low,
        min(cruise, high),
        high,
        acceleration * _RESERVE,
        min(usual_load, max_load),
        max_load,
        climb * _RESERVE,
        wind,
    )


def dispatch(unit: Unit, node: Node, planner: Planner) -> Lead:
    """Have a team fly a node, from its `begin`. Its attributes that name a lasting feature are its outermost goals."""
    world = planner.world
    limits = limits_of(unit.team.type, unit.attributes, world, world.tables.symbols[node.symbol].location)
    lead = Lead(planner, unit, partial(_start, unit, limits, planner.interpreter), limits)
    lasting = planner.recipes.throughout & unit.attributes.keys()
    node.goals = {name: Goal(unit.number(name)) for name in sorted(lasting)}
    world.at(unit.number("begin"), partial(lead.begin, node))
    return lead


def station_sites(unit: Unit, interpreter: Interpreter) -> dict[Member, Actor]:
    """Put each member of a team that flies nothing at a place of its own."""
    world, sites = interpreter.world, {}
    for member in unit.members:
        sites[member] = site = Actor(unit, [member])
        site.trajectory.ground.add(max(unit.number("begin"), 0.0), _place(unit, interpreter), 0j)
        site.trajectory.height.add(site.trajectory.begin, 0.0, 0.0)
        world.at(site.trajectory.begin, partial(world.actors.append, site))
    return sites


def _place(unit: Unit, interpreter: Interpreter) -> complex:
    start = unit.team.attributes.get("start")
    return interpreter.value(start, Cue(interpreter.world)) if start else 0j


def _start(unit: Unit, limits: Limits, interpreter: Interpreter) -> State:
    position = _place(unit, interpreter)
    if "facing" in unit.attributes:
        heading = cmath.phase(unit.attributes["facing"] - position)
    else:
        heading = unit.attributes.setdefault("heading", interpreter.world.rng.uniform(0, math.tau))
    return State(position, unit.number("cruise_altitude"), heading, limits.cruise_speed, fresh=True)
