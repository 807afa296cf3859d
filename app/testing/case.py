"""One run of a mission, told by a few small numbers that Hypothesis can shrink and a user can replay.

The numbers are dials. They choose the variant, the size of each team, and for each choice in the grammar whether it is
left to chance or takes its shortest branch. With all of them at 0 the mission is the smallest that the grammar has,
and at any setting it is one that `simulate` might have flown.
"""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from attrs import evolve, field, frozen

from skygram.engine.errors import InputError, did_you_mean
from skygram.engine.expressions import calls
from skygram.engine.generator import generate
from skygram.engine.generator.importance import UnmetError
from skygram.engine.sensing import sense
from skygram.engine.tables import Rule, RuleTables
from skygram.grammars import Grammar
from skygram.parsing import Analysis, analyse
from skygram.simulation import Simulation, variants

Dial = Callable[[int], int]
"""Gives a whole number from 0 to its argument."""

_FREEDOM = 3
"""The top of a choice's dial. Only 0 forces the shortest branch, so most choices are left to chance."""
_TOKEN = re.compile(r"(\w+):(\d{1,10})(?::(\d{1,4}(?:\.\d{1,4})*))?")


@frozen(slots=False, repr=False)
class Case:
    """A mission that is flown, and parsed, when it is first asked for."""

    grammar: Grammar
    """With the variant's settings."""
    mission: str
    seed: int
    dials: tuple[int, ...]
    sizes: Mapping[str, int] = field(eq=False)
    shortened: frozenset[int] = field(eq=False)
    """The symbols that take their shortest rule."""

    @classmethod
    def dialled(cls, grammar: Grammar, mission: str, seed: int, dial: Dial) -> "Case":
        turned: list[int] = []

        def turn(most: int) -> int:
            if most:
                turned.append(dial(most))
            return turned[-1] if most else 0

        grammar = _variant(grammar, turn(len(variants(grammar)) - 1))
        tables = grammar.tables
        teams = tables.missions[mission].teams if mission in tables.missions else ()
        sizes = {team.name: team.least + turn(team.most - team.least) for team in teams if team.chance}
        shortened = frozenset(symbol for symbol in _choices(tables, mission) if not turn(_FREEDOM))
        return cls(grammar, mission, seed, tuple(np.trim_zeros(turned, "b")), sizes, shortened)

    @classmethod
    def replayed(cls, grammar: Grammar, token: str) -> "Case":
        """The case that has this `token`. It is the same run for as long as the grammar is the same."""
        if not (match := _TOKEN.fullmatch(token)):
            raise InputError(f"'{token}' names no case", hint="Copy it from a failure. It looks like raid:7:0.2.1.")
        dials = map(int, match[3].split(".") if match[3] else ())
        (mission,) = subjects(grammar, [match[1]])
        return cls.dialled(grammar, mission, int(match[2]), lambda most: min(next(dials, 0), most))

    @property
    def token(self) -> str:
        return f"{self.mission}:{self.seed}:{'.'.join(map(str, self.dials))}".rstrip(":")

    def __repr__(self) -> str:
        return f"Case.replayed(grammar, {self.token!r})"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Hypothesis would otherwise print the fields, and with them all the tables."""
        printer.text(repr(self))

    @property
    def simulation(self) -> Simulation:
        """Raises `InputError` if the mission cannot be flown."""
        if isinstance(self._attempt, InputError):
            raise self._attempt
        return self._attempt

    def sensed(self, sensor: str) -> Simulation:
        """The same run as a sensor sees it, with the truth under the sensor's ids."""
        run, chosen = self.simulation, self.grammar.registry.sensors.named(sensor)
        rng = np.random.default_rng([self.seed, 1])
        return evolve(run, sensed=sense(run.recording, chosen, self.grammar.tables.parameters, rng))

    @property
    def refusal(self) -> InputError | None:
        """Why the mission cannot be flown."""
        return self._attempt if isinstance(self._attempt, InputError) else None

    @cached_property
    def analysis(self) -> Analysis:
        """The parse of the recording alone, with no plan."""
        return analyse(self.simulation.recording, self.grammar, trees=1)

    @cached_property
    def _attempt(self) -> Simulation | InputError:
        try:
            try:
                return self._fly(self._sized(), self._prefer)
            except UnmetError:
                # A clause may rule out the branches or sizes that were forced, and that is no fault of the grammar.
                return self._fly(self.grammar.tables, None)
        except InputError as refusal:
            return refusal

    def _fly(self, tables: RuleTables, prefer: Callable[[Sequence[Rule]], Sequence[Rule]] | None) -> Simulation:
        rng = np.random.default_rng(self.seed)
        return Simulation(self.grammar, generate(self.mission, tables, self.grammar.registry, rng, prefer))

    def _sized(self) -> RuleTables:
        tables = self.grammar.tables
        if not (mission := tables.missions.get(self.mission)):
            return tables
        sizes = [self.sizes.get(team.name, team.least) for team in mission.teams]
        teams = tuple(evolve(team, least=size, most=size) for team, size in zip(mission.teams, sizes, strict=True))
        return evolve(tables, missions={**tables.missions, self.mission: evolve(mission, teams=teams)})

    def _prefer(self, rules: Sequence[Rule]) -> Sequence[Rule]:
        if rules[0].parent not in self.shortened:
            return rules
        steps = _fewest_steps(self.grammar.tables)
        fewest = min(steps[rule] for rule in rules)
        return [rule for rule in rules if steps[rule] == fewest]


def subjects(grammar: Grammar, names: Sequence[str] = ()) -> list[str]:
    """What is tested: the named missions or tactics, else all missions, else the activities that one can fly alone."""
    tables = grammar.tables
    known = [*tables.missions, *tables.tactics]
    for name in names:
        if name not in known:
            raise InputError(f"the grammar has no mission or tactic '{name}' to fly", hint=did_you_mean(name, known))
    if chosen := list(names or tables.missions):
        return chosen
    if solitary := [name for name in tables.activity_names if not _needs_company(grammar, name)]:
        return solitary
    raise InputError("the grammar has nothing to fly", hint="Give it a mission, or test a grammar that imports it.")


def _needs_company(grammar: Grammar, tactic: str) -> bool:
    """Whether it requires something of other movers, such as a foe, and is refused without them."""
    tables, features = grammar.tables, grammar.registry.functions["feature"]
    factors = [factor for symbol in tables.below(tables.tactics[tactic]) for factor in tables.symbols[symbol].factors]
    required = [factor for factor in factors if factor.is_evidence and not factor.slip]
    reads_others = any(features[call.function].contextual for factor in required for call in calls(factor.subject))
    return reads_others and isinstance(Case.dialled(grammar, tactic, 0, lambda most: most).refusal, UnmetError)


@lru_cache(maxsize=64)
def _variant(grammar: Grammar, index: int) -> Grammar:
    return grammar.with_settings(variants(grammar)[index])


@lru_cache(maxsize=64)
def _choices(tables: RuleTables, name: str) -> list[int]:
    """The symbols, from the top down, that have a shorter rule and a longer one."""
    root = tables.missions[name].symbol if name in tables.missions else tables.tactics[name]
    steps = _fewest_steps(tables)
    return [
        symbol
        for symbol in tables.below(root)
        if len({steps[rule] for rule in tables.rules_of[symbol] if rule in steps}) > 1
    ]


@lru_cache(maxsize=64)
def _fewest_steps(tables: RuleTables) -> Mapping[Rule, float]:
    """For each rule that the generator may sample, the fewest terminals that it derives."""
    rules = [rule for own in reversed(tables.rules_of) for rule in own if rule.use == "script"]
    fewest = [1.0 if symbol in tables.kinematic_of else math.inf for symbol in range(len(tables.symbols))]
    while True:
        steps = {rule: sum(fewest[child] for child in rule.children) for rule in rules}
        better = [rule for rule in rules if steps[rule] < fewest[rule.parent]]
        if not better:
            return steps
        for rule in better:
            fewest[rule.parent] = min(fewest[rule.parent], steps[rule])
