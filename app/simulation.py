"""Simulating a mission: a recording, and the truth behind it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cache, cached_property
from itertools import cycle, islice, product
from pathlib import Path
from typing import Any

import numpy as np
from attrs import evolve, frozen

from skygram.dsl import library
from skygram.engine.account import Account
from skygram.engine.errors import InputError, did_you_mean
from skygram.engine.files import write_json, write_text
from skygram.engine.generator import Log, Sortie, generate
from skygram.engine.generator.airworthiness import breaches
from skygram.engine.plan import Plan
from skygram.engine.recording import Recording
from skygram.engine.registry import Registry
from skygram.engine.scene import Scene
from skygram.engine.sensing import Sensed, sense
from skygram.engine.situation import Situation
from skygram.grammars import Grammar, GrammarLike, load_grammar

__all__ = ["Simulation", "simulate", "variants"]

PLAN_REMARK = "The plan that skygram simulate flew. Another run may replace this file."
CLEAN = "clean"
"""The name for no sensor at all."""
MOST_TRIES = 360
MOST_DEBRIEFS = 40
"""The runs that `require` may fly, and those of them that it may score."""


@frozen(eq=False, slots=False)
class Simulation:
    """One simulated run. Each part is worked out when it is first read."""

    grammar: Grammar
    """Its `settings` include the variant that `require` chose."""
    _sortie: Sortie
    _sensed: Sensed | None = None

    @property
    def recording(self) -> Recording:
        """What a recorder or the sensor would hold: tracks and radio calls."""
        return self._sensed.recording if self._sensed else self._sortie.recording

    @cached_property
    def scene(self) -> Scene:
        """The true samples and every true event, under the recording's ids."""
        return self._sensed.align(self._sortie.scene) if self._sensed else self._sortie.scene

    @property
    def account(self) -> Account:
        """The rules that were used, and the true segments, activities and formations."""
        return self._sortie.account

    @property
    def plan(self) -> Plan:
        """The roles, places and windows that were flown."""
        return self.scene.plan if self._sensed else self._sortie.plan

    @property
    def log(self) -> Log:
        """The generator's own record of events, phases, activities and verdicts, under the true ids."""
        return self._sortie.log

    @cached_property
    def truth(self) -> Situation:
        from skygram.engine.trees import assemble, situation_of

        tables = self.grammar.tables
        return situation_of(self.scene, tables, [assemble(self.scene, tables, self.grammar.registry, self.account)])

    def to_json(self) -> dict[str, Any]:
        """The truth file: the situation, with the `log`, and the `true_ids` behind those of a sensor."""
        from skygram.engine.trees import to_json

        origins = {"true_ids": dict(self._sensed.origins)} if self._sensed else {}
        return {**to_json(self.truth), "log": self.log.to_json(), **origins}

    def write(self, recording: str | Path, *, truth: str | Path | None = None, plan: str | Path | None = None) -> None:
        """Write the recording in the format of its extension, and the truth and the plan if they are given paths."""
        from skygram.recordings import write

        write(self.recording, Path(recording), registry=self.grammar.registry)
        if truth:
            write_json(Path(truth), self.to_json())
        if plan:
            from skygram.plans import plan_text

            write_text(Path(plan), f"# {PLAN_REMARK}\n{plan_text(self.plan, self.recording)}")

    def breaches(self) -> list[str]:
        """A sentence for each limit of a type that the true tracks exceed. There should be none."""
        return list(breaches(self._sortie))

    def summary(self) -> str:
        """A few lines on what was flown."""
        log, teams = self.log, self._sortie.world.units
        minutes, seconds = divmod(round(log.end), 60)
        tracks = len(self.recording.tracks)
        chosen = "".join(f", {name}={value}" for name, value in self.grammar.settings.items())
        lines = [f"{self._sortie.name}{chosen}: {minutes} min {seconds} s, {tracks} track" + "s" * (tracks != 1)]
        for unit in teams:
            lost = sum(member.lost is not None for member in unit.members)
            size = f"{len(unit.members)} {unit.team.type}"
            lines.append(f"  {unit.team.name}: {size}, {unit.team.side}" + f", {lost} lost" * bool(lost))
        lines += [f"  {name}: {verdict}" for name, verdict in log.verdicts.items()]
        if log.candidates > 1:
            lines.append(f"Effective sample size: {log.effective_sample_size:.0f} of {log.candidates} candidates")
        return "\n".join(lines)


def simulate(
    mission: str,
    grammar: GrammarLike = None,
    *,
    seed: int = 0,
    settings: Mapping[str, str | float] | None = None,
    sensor: str | None = None,
    require: Sequence[str] = (),
    plugins: Iterable[object] = (),
) -> Simulation:
    """Fly a mission, or one tactic by itself. One seed always gives the same run, whatever the sensor.

    `grammar` defaults to the library's file of the mission's name, or else to its shared tactics. Each item of
    `require`, such as `spin=broken`, is a verdict that the debrief of the clean recording must give. Runs are then
    drawn, from each variant that `settings` leaves open, until one earns them all.
    Raises `InputError` if a clause or a requirement cannot be met.
    """
    plugins = tuple(plugins)
    loaded = load_grammar(grammar or library_for(mission, plugins), settings=settings, plugins=plugins)
    chosen = None if sensor in (None, CLEAN) else loaded.registry.sensors.named(str(sensor))
    flying, sensing = map(np.random.default_rng, np.random.SeedSequence(seed).spawn(2))
    run = _search(mission, loaded, require, flying) if require else _fly(mission, loaded, flying)
    return evolve(run, sensed=sense(run.recording, chosen, run.grammar.tables.parameters, sensing)) if chosen else run


def variants(grammar: Grammar) -> list[dict[str, str]]:
    """The settings that choose each case of the grammar's presets, other than those set already."""
    cases = {name: cases for name, cases in grammar.presets.items() if name not in grammar.settings}
    return [dict(zip(cases, chosen, strict=True)) for chosen in islice(product(*cases.values()), MOST_TRIES)]


def library_for(mission: str, plugins: Iterable[object]) -> str:
    """The library grammar that holds a mission or a tactic of this name."""
    if mission.endswith(".sky"):
        raise InputError(f"'{mission}' is a file, not a mission", hint=f"Write NAME --grammar {mission}.")
    known = library(Registry(plugins))
    if mission not in known and get_close_matches(mission, known, cutoff=0.8):
        raise InputError(f"the library has no mission '{mission}'", hint=did_you_mean(mission, known))
    return mission if mission in known else "tactics"


def _fly(mission: str, grammar: Grammar, rng: np.random.Generator) -> Simulation:
    return Simulation(grammar, generate(mission, grammar.tables, grammar.registry, rng))


def _search(mission: str, grammar: Grammar, require: Sequence[str], rng: np.random.Generator) -> Simulation:
    """The log is cheap and screens the runs. The debrief, which is what a user will see, has the last word."""
    from skygram.debriefing import debrief, requirement

    wanted, cases = requirement(require, grammar, mission), variants(grammar)
    grammar_of = cache(lambda case: grammar.with_settings(cases[case]))
    misses, debriefs, tries = Counter[str](), 0, 0
    for case in islice(cycle(rng.permutation(len(cases)).tolist()), MOST_TRIES):
        run, tries = _fly(mission, grammar_of(case), rng), tries + 1
        unmet = [name for name, verdict in wanted.verdicts.items() if run.log.verdicts.get(name, verdict) != verdict]
        if not unmet:
            unmet, debriefs = wanted.unmet(debrief(run.recording, run.grammar, plan=run.plan)), debriefs + 1
        if not unmet:
            return run
        misses.update(unmet)
        if debriefs == MOST_DEBRIEFS:
            break
    counts = ", ".join(f"{name}={wanted.verdicts[name]} in {count}" for name, count in misses.most_common())
    raise InputError(
        f"none of {tries} runs of '{mission}' meets the requirements. Missed: {counts}",
        hint="Require less, or set the parameters that lead to these verdicts.",
    )
