"""Simulating a mission: a recording, and the truth behind it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from attrs import frozen

from skygram.engine.account import Account
from skygram.engine.files import write_text
from skygram.engine.generator import Log, Sortie, generate
from skygram.engine.generator.airworthiness import breaches
from skygram.engine.plan import Plan
from skygram.engine.recording import Recording
from skygram.engine.scene import Scene
from skygram.engine.sensing import Sensed, sense
from skygram.engine.situation import Situation
from skygram.grammars import Grammar, GrammarLike, load_grammar

__all__ = ["Simulation", "simulate"]


@frozen(eq=False, slots=False)
class Simulation:
    """One simulated run. Each part is worked out when it is first read."""

    grammar: Grammar
    settings: Mapping[str, str | float]
    """What was set, with any choice that `require` made."""
    _sortie: Sortie
    _sensed: Sensed | None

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
        """The truth file: the situation, with the log under `log`."""
        from skygram.engine.trees import to_json

        return {**to_json(self.truth), "log": self.log.to_json()}

    def write(self, recording: str | Path, *, truth: str | Path | None = None, plan: str | Path | None = None) -> None:
        """Write the recording in the format of its extension, and the truth and the plan if they are given paths."""
        from skygram.recordings import write

        write(self.recording, Path(recording), registry=self.grammar.registry)
        if truth:
            write_text(Path(truth), msgspec.json.encode(self.to_json()).decode() + "\n")
        if plan:
            from skygram.plans import write_plan

            write_plan(self.plan, self.recording, Path(plan))

    def breaches(self) -> list[str]:
        """A sentence for each limit of a type that the true tracks exceed. There should be none."""
        return list(breaches(self._sortie))

    def summary(self) -> str:
        """A few lines on what was flown."""
        log, teams = self.log, self._sortie.world.units
        minutes, seconds = divmod(round(log.end), 60)
        chosen = "".join(f", {name}={value}" for name, value in self.settings.items())
        lines = [f"{self._sortie.name}{chosen}: {minutes} min {seconds} s, {len(self.recording.tracks)} tracks"]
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
    """Fly a mission, or one tactic by itself. One seed always gives the same run, whatever the sensor."""
    loaded = load_grammar(grammar or mission, settings=settings, plugins=plugins)
    chosen = loaded.registry.sensors.named(sensor) if sensor else None
    flying, sensing = map(np.random.default_rng, np.random.SeedSequence(seed).spawn(2))
    sortie = generate(mission, loaded.tables, loaded.registry, flying)
    sensed = sense(sortie.recording, chosen, loaded.tables.parameters, sensing) if chosen else None
    return Simulation(loaded, dict(settings or {}), sortie, sensed)
