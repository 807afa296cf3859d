"""Sampling a whole mission: its set rules, its teams, and the run of their clock."""

import cmath
import gc
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np

from skygram.engine.errors import InputError, did_you_mean
from skygram.engine.generator.formation import Lead
from skygram.engine.generator.importance import Resampler, Weight
from skygram.engine.generator.interpreter import Interpreter
from skygram.engine.generator.nodes import Node
from skygram.engine.generator.planner import Planner, Prefer
from skygram.engine.generator.recipes import Recipes, recipes_for
from skygram.engine.generator.sortie import Sortie
from skygram.engine.generator.teams import dispatch, muster, station_sites
from skygram.engine.registry import Registry
from skygram.engine.tables import Mission, RuleTables, Team
from skygram.engine.world import Cue, World

MOST_SAMPLES = 50_000_000
_ATTEMPTS = 4
"""Candidates for a whole mission, which are dear."""


def generate(
    name: str, tables: RuleTables, registry: Registry, rng: np.random.Generator, prefer: Prefer | None = None
) -> Sortie:
    """Fly a mission of the grammar, or one of its tactics by itself."""
    if name not in tables.missions and name not in tables.tactics:
        hint = did_you_mean(name, [*tables.missions, *tables.tactics])
        hint += " A tactic that needs arguments is flown from a mission."
        raise InputError(f"the grammar has no mission or tactic '{name}' that it can fly", hint=hint)
    resampler: Resampler[Sortie] = Resampler(rng, _ATTEMPTS)
    with _collector_paused():
        sortie = resampler.choose(partial(_attempt, name, recipes_for(tables, registry), registry, rng, prefer))
    sortie.candidates += resampler.drawn
    sortie.effective_sample_size += resampler.effective
    return sortie


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A run keeps nearly all that it allocates, so looking for garbage meanwhile wastes a quarter of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _attempt(
    name: str, recipes: Recipes, registry: Registry, rng: np.random.Generator, prefer: Prefer | None
) -> tuple[Sortie, Weight]:
    tables = recipes.tables
    world, mission = World(tables, rng), tables.missions.get(name)
    interpreter = Interpreter(world, registry, mission.places if mission else ())
    world.wind = cmath.rect(interpreter.number("wind"), rng.uniform(0, math.tau))
    planner = Planner(interpreter, recipes, prefer)
    sortie = _deploy(mission, planner) if mission else _deploy_tactic(name, planner)
    row = tables.symbols[mission.symbol] if mission else None
    if row:
        interpreter.perform(row.first, Cue(world), row.location)
    sortie.end = _run(world, list(sortie.leads.values()), interpreter.number("longest_mission", positive=True))
    if sortie.end / interpreter.step * sum(len(unit.members) for unit in world.units) > MOST_SAMPLES:
        hint = "Raise `simulation_step`, or lower `longest_mission`."
        raise InputError(f"'{name}' would take more than {MOST_SAMPLES:,} samples", hint=hint)
    if not sortie.movers:
        raise InputError(f"no team of '{name}' flies for as long as a `simulation_step`", row.location if row else None)
    if row:
        interpreter.perform(row.last, Cue(world), row.location)
    sortie.candidates, sortie.effective_sample_size = planner.resampler.drawn, planner.resampler.effective
    return sortie, sortie.weight(recipes, planner.judge.undecided)


def _deploy(mission: Mission, planner: Planner) -> Sortie:
    world, interpreter, tables = planner.world, planner.interpreter, planner.tables
    location = tables.symbols[mission.symbol].location
    for place in mission.places:
        interpreter.place(place.name)
    for window, expression in mission.windows.items():
        if expression is not None:
            world.windows[window] = interpreter.window(expression, location)
    root = Node(mission.symbol, None, 0.0)
    sortie = Sortie(mission.name, mission, root, interpreter)
    drawn = dict(_teams_below(root, planner))
    flying = {row.team.name for symbol in tables.below(mission.symbol) if (row := tables.symbols[symbol]).team}
    for team in mission.teams:
        if team.name in drawn:
            # The team's own node is grown like any other, so that its factors and actions count.
            holder = Node(mission.symbol, None, 0.0)
            holder.script = (drawn[team.name].symbol,)
            sortie.holders[drawn[team.name]] = holder
            sortie.leads[holder] = dispatch(muster(team, interpreter, location), holder, planner)
        elif team.name not in flying and world.rng.random() < team.chance:
            sortie.sites |= station_sites(muster(team, interpreter, location), interpreter)
    return sortie


def _teams_below(root: Node, planner: Planner) -> Iterator[tuple[str, Node]]:
    """Sample the set rules down to the teams."""
    for node in root.walk():
        if team := planner.tables.symbols[node.symbol].team:
            yield team.name, node
        elif rules := planner.recipes[node.symbol].rules:
            node.follow(planner.choose(rules))
            node.children = [Node(symbol, node, 0.0) for symbol in node.script]


def _deploy_tactic(name: str, planner: Planner) -> Sortie:
    """One team of the usual type flies the tactic: a pair if it speaks of members, else one alone."""
    tables, interpreter = planner.tables, planner.interpreter
    symbol, kind = tables.tactics[name], interpreter.parameter("usual_type")
    if kind not in tables.types:
        raise InputError(f"parameter 'usual_type' names no type: '{kind}'", hint=did_you_mean(kind, tables.types))
    size = 2 if any(tables.symbols[below].kind in ("each", "together") for below in tables.below(symbol)) else 1
    holder = Node(symbol, None, 0.0)
    holder.script = (symbol,)
    sortie = Sortie(name, None, holder, interpreter)
    planner.world.places[""] = 0j
    unit = muster(Team(name, size, size, kind, role=name), interpreter, tables.symbols[symbol].location)
    sortie.leads[holder] = dispatch(unit, holder, planner)
    return sortie


def _run(world: World, leads: list[Lead], longest: float) -> float:
    """Run until the side of the first team has finished and no store is in flight, and then stop the others."""
    waited_for = [lead for lead in leads if lead.unit.team.side == leads[0].unit.team.side]
    end = longest

    def finish(lead: Lead) -> None:
        nonlocal end
        if lead in waited_for:
            waited_for.remove(lead)
            if not waited_for:
                end = min(max([world.now, *(projectile.end for projectile in world.projectiles)]), longest)

    for lead in leads:
        lead.on_finish = partial(finish, lead)
    world.run(lambda: end)
    world.now = end
    waited_for.clear()
    for lead in leads:
        lead.stop_all()
    return end
