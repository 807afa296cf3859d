"""Recognising what happened in a recording."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

from attrs import frozen

from skygram.dsl import Setting
from skygram.engine.account import Account
from skygram.engine.cleaning import observe
from skygram.engine.errors import InputError, Location, did_you_mean
from skygram.engine.formats import Reading
from skygram.engine.model import Model
from skygram.engine.parser import Extraction, extract
from skygram.engine.plan import Plan
from skygram.engine.scene import Scene
from skygram.engine.situation import Situation
from skygram.engine.trees import assemble, situation_of
from skygram.grammars import Grammar, GrammarLike, load_grammar
from skygram.plans import PlanFile, read_plan
from skygram.recordings import Inputs, read

PlanLike: TypeAlias = str | Path | PlanFile | Plan | None


@frozen(eq=False)
class Analysis:
    """A situation, with what it was made from."""

    grammar: Grammar
    scene: Scene
    situation: Situation
    extraction: Extraction

    @property
    def accounts(self) -> tuple[Account, ...]:
        """The layers of each tree."""
        return tuple(reading.account for reading in self.extraction.readings)


def parse(
    recording: Inputs,
    grammar: GrammarLike = None,
    *,
    plan: PlanLike = None,
    settings: Mapping[str, Setting] | None = None,
    trees: int = 3,
    beam: float | None = None,
    reading: Reading | None = None,
    plugins: Iterable[object] = (),
) -> Situation:
    """Recognise the formations, tactics and mission in a recording: one or more paths, frames or `Recording`s.

    The grammar is the plan's mission, or else `air`. Up to `trees` readings are kept, best first. A `beam` smaller
    than the grammar's is faster, and `math.inf` is exact.
    """
    return analyse(
        recording, grammar, plan=plan, settings=settings, trees=trees, beam=beam, reading=reading, plugins=plugins
    ).situation


def analyse(
    recording: Inputs,
    grammar: GrammarLike = None,
    *,
    plan: PlanLike = None,
    settings: Mapping[str, Setting] | None = None,
    trees: int = 3,
    beam: float | None = None,
    reading: Reading | None = None,
    plugins: Iterable[object] = (),
) -> Analysis:
    """As `parse`, but keep the compiled grammar, the clean tracks and the layers beside the situation."""
    if trees < 1:
        raise InputError("the portfolio needs at least one tree")
    plan = read_plan(plan) if isinstance(plan, str | Path) else plan or Plan()
    loaded = grammar_for(plan, grammar, plugins).with_settings(settings or {})
    tables, registry = loaded.tables, loaded.registry
    recorded = read(recording, reading=reading, registry=registry)
    scene = observe(
        recorded, tables.parameters, registry, plan.resolve(recorded) if isinstance(plan, PlanFile) else plan
    )
    found = extract(Model(scene, tables, registry), most=trees, beam=beam)
    blur = tables.parameters["boundary_blur"]
    portfolio = (assemble(scene, tables, registry, r.account, r.probability, r.cost, blur) for r in found.readings)
    return Analysis(loaded, scene, situation_of(scene, tables, portfolio), found)


def grammar_for(plan: PlanFile | Plan, grammar: GrammarLike = None, plugins: Iterable[object] = ()) -> Grammar:
    """The given grammar or else the plan's, with the plan's parameters. Faults in the plan are placed in its file."""

    def placed(section: str | None, key: str) -> Location | None:
        return plan.locate(section, key) if isinstance(plan, PlanFile) else None

    try:
        loaded = load_grammar(grammar or plan.mission, plugins=plugins)
    except InputError as error:
        if grammar or error.location:
            raise
        raise InputError(error.message, placed(None, "mission"), error.hint) from error
    missions = loaded.tables.missions
    if plan.mission and plan.mission not in missions:
        message = f"the grammar has no mission '{plan.mission}'"
        raise InputError(message, placed(None, "mission"), did_you_mean(plan.mission, missions))
    if plan.mission and isinstance(plan, PlanFile):
        plan.check(missions[plan.mission])
    try:
        return loaded.with_settings(plan.parameters)
    except InputError as error:
        blamed = next((name for name in plan.parameters if name in str(error)), None)
        raise InputError(
            error.message, placed("parameters", blamed) if blamed else error.location, error.hint
        ) from error
