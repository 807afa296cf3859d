"""What terminals and factors cost on a scene (§6). The search and the score both ask here."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from attrs import evolve, field, frozen

from skygram.engine.account import Phrase
from skygram.engine.arrays import Floats, Ints
from skygram.engine.expressions import Call, Expression, Name, calls, evaluate
from skygram.engine.factors import Factor
from skygram.engine.registry import Registry
from skygram.engine.scene import Scene
from skygram.engine.situation import TRUTH, Evidence
from skygram.engine.spans import Spans
from skygram.engine.tables import MEMBER, PLAIN, RuleTables, Team
from skygram.engine.units import NUMBER, UNITS

if TYPE_CHECKING:
    from skygram.engine.parser.segments import Segmentation

_WRITTEN_UNIT = re.compile(r"\d ?([a-z%][a-z/2]*)")
_NAMESAKE = 0.1
"""What a team saves on a flight that bears its name. It only settles ties between teams with like scripts."""
_IMPOSSIBLE = 1e9
"""What a broken `require` costs in a score, since JSON has no infinity."""

Part: TypeAlias = Callable[[tuple[str, ...]], tuple[Spans, Ints]]
"""Given a path of labels: the spans of the children so named, and which parents have one."""


@frozen(eq=False, slots=False)
class Model:
    """A grammar held against a scene, with what the layers below have found."""

    scene: Scene
    tables: RuleTables
    registry: Registry
    company: Ints | None = None
    activities: Sequence[Sequence[Phrase]] | None = None
    """Each mover's finished activities. They are known in the mission layer alone."""
    places: Mapping[str, tuple[float, float]] = field(factory=dict)

    @property
    def segmentation(self) -> "Segmentation":
        """The background of every terminal. The generator measures factors alone, and never loads it."""
        from skygram.engine.parser.segments import segment

        return self.scene.derived("segmentation", lambda: segment(self.scene, self.registry))

    def factors(self, symbol: int, partial: bool = False) -> list[Factor]:
        """The symbol's factors that are evidence. Of a node cut short, only those that hold throughout."""
        factors = [factor for factor in self.tables.symbols[symbol].factors if factor.is_evidence]
        return [factor for factor in factors if self.holds_throughout(factor)] if partial else factors

    def holds_throughout(self, factor: Factor) -> bool:
        """Whether the beginning of a node tells what the factor needs."""
        features = self.registry.functions["feature"]
        return all(
            (features[call.function].throughout or call.function.startswith("initial_")) and not call.of
            for call in calls(factor.subject)
        )

    def is_token(self, symbol: int) -> bool:
        """Whether the symbol is matched against tracks, rather than derived."""
        return symbol in self.tables.kinematic_of or symbol in self._finished

    def is_activity(self, symbol: int) -> bool:
        """Whether the activity layer has parsed the symbol already."""
        return symbol in self._finished

    def token_cost(self, symbol: int, spans: Spans) -> Floats:
        if symbol in self._finished:
            return self._activity_cost(self._finished[symbol], spans)
        name = self.tables.kinematic_of[symbol]
        if name in (PLAIN, MEMBER):
            return np.zeros(len(spans))
        cost = self.segmentation.excess(self.registry.kinematics[name], spans)
        if self.activities is None:
            # An activity saves the choice of each segment. In a mission, the activities have saved it already.
            return cost - math.log(len(self.segmentation.names))
        return cost * self.scene.parameters["mission_fit"]

    def partial_cost(self, symbol: int, spans: Spans) -> Floats:
        """The cost of an unfinished instance of the symbol. An activity that has just begun need not show yet."""
        cost = self.token_cost(symbol, spans) if self.is_token(symbol) else np.zeros(len(spans))
        if symbol not in self._finished:
            return cost
        return np.minimum(cost, cost * np.minimum(spans.duration / self.scene.parameters["activity_patience"], 1.0))

    def team_cost(self, team: Team, movers: Sequence[int]) -> float:
        """The cost of these movers as the team: of being too few or too many, when most of them are seen at once."""
        begins, ends = self.scene.tracks.begins[list(movers)], self.scene.tracks.ends[list(movers)]
        size = int(((begins <= begins[:, None]) & (begins[:, None] <= ends)).sum(axis=1).max())
        named = (self.scene.tracks.movers[movers[0]].name or "").casefold().startswith(team.name.casefold())
        return self.scene.parameters["size_cost"] * max(team.least - size, size - team.most, 0) - _NAMESAKE * named

    def measure(self, subject: Expression, spans: Spans, part: Part | None = None) -> Floats:
        """The value of a factor's subject on each span: NaN wherever any of its features is."""
        unknown = np.zeros(len(spans), bool)

        def resolve(term: Call | Name) -> Any:
            if isinstance(term, Name):
                return term.name
            whose, rows = part(term.of) if term.of and part else (spans, slice(None))
            arguments = [evaluate(argument, resolve) for argument in term.arguments]
            value = np.full(len(spans), np.nan)
            if len(whose):
                whose = evolve(whose, places=self.places, company=self.company)
                value[rows] = self.registry.functions["feature"][term.function].call(whose, *arguments)
            np.logical_or(unknown, np.isnan(value), out=unknown)
            return value

        value = evaluate(subject, resolve)
        return np.where(unknown, np.nan, value)

    def evidence(self, phrases: Iterable[Phrase]) -> Mapping[Phrase, list[Evidence]]:
        """What each factor of each phrase measures and costs."""
        alike: dict[tuple[int, bool], list[Phrase]] = defaultdict(list)
        for phrase in phrases:
            if phrase.departure in (None, "cut_short") and self.tables.symbols[phrase.symbol].factors:
                alike[phrase.symbol, phrase.departure is not None].append(phrase)
        found: dict[Phrase, list[Evidence]] = defaultdict(list)
        for (symbol, partial), batch in alike.items():
            spans = self.spans_of(batch)
            for factor in self.factors(symbol, partial):
                values = self.measure(factor.subject, spans, self.parts_of(batch))
                costs, unit = np.minimum(factor.cost(values, spans.duration), _IMPOSSIBLE), self._unit(factor)
                for phrase, value, cost in zip(batch, values.tolist(), costs.tolist(), strict=True):
                    # The script inside an interrupted stage answers for what held throughout it.
                    if not (self.holds_script(phrase) and self.holds_throughout(factor)):
                        found[phrase].append(Evidence(factor.text, value if math.isfinite(value) else None, cost, unit))
        return found

    def _unit(self, factor: Factor) -> str:
        """The unit that the clause is written in, or else one that another clause has for its feature."""
        if factor.model is None:
            return TRUTH
        first = next(calls(factor.subject), None)
        if first is None:
            return ""
        dimension = self.registry.functions["feature"][first.function].result
        fitting = [name for name, (_, measures) in UNITS.items() if measures == dimension]
        texts = (factor.text, *self._clauses_on.get(first.function, ())) if dimension != NUMBER else (factor.text,)
        written = (unit for text in texts for unit in _WRITTEN_UNIT.findall(re.split(" against | per ", text)[0]))
        return next((unit for unit in written if unit in fitting), "" if dimension == NUMBER else "".join(fitting[:1]))

    @cached_property
    def _clauses_on(self) -> Mapping[str, list[str]]:
        texts: dict[str, list[str]] = defaultdict(list)
        for factor in (factor for symbol in self.tables.symbols for factor in symbol.factors):
            if isinstance(factor.subject, Call):
                texts[factor.subject.function].append(factor.text)
        return texts

    def spans_of(self, phrases: Sequence[Phrase]) -> Spans:
        tracks = self.scene.tracks
        teams = {team: index for index, team in enumerate(dict.fromkeys(phrase.movers for phrase in phrases))}
        leads = np.array([phrase.movers[0] for phrase in phrases], np.int64)
        return Spans(
            self.scene,
            tracks.sample_at(leads, np.array([phrase.begin for phrase in phrases])),
            tracks.sample_at(leads, np.array([phrase.end for phrase in phrases])),
            list(teams),
            np.array([teams[phrase.movers] for phrase in phrases], np.int64),
        )

    def parts_of(self, phrases: Sequence[Phrase]) -> Part:
        def part(path: tuple[str, ...]) -> tuple[Spans, Ints]:
            found = [self.labelled(phrase, path) for phrase in phrases]
            return self.spans_of([p for p in found if p]), np.flatnonzero([p is not None for p in found])

        return part

    def labelled(self, phrase: Phrase, path: tuple[str, ...]) -> Phrase | None:
        """The first phrase, at or below this one, to which the labels lead."""
        for below in phrase.walk():
            if self.answers_to(below.symbol, path[0]) and below.departure in (None, "cut_short"):
                return self.labelled(below, path[1:]) if path[1:] else below
        return None

    def answers_to(self, symbol: int, label: str) -> bool:
        row = self.tables.symbols[symbol]
        return label == row.label or (row.kind == "stage" and label == row.name)

    def holds_script(self, phrase: Phrase) -> bool:
        """Whether this is a prefix whose child is the interrupted script, as far as it was flown."""
        return self.tables.symbols[phrase.symbol].kind == "prefix" and phrase.rule is None and bool(phrase.children)

    @cached_property
    def _finished(self) -> Mapping[int, str]:
        """The symbols that the activity layer has parsed already, with the activity that each one is."""
        tables = self.tables
        finished: dict[int, str] = {}
        for symbol, row in enumerate(tables.symbols if self.activities is not None else ()):
            if row.kind == "stage" and row.name in tables.activity_names[1:]:
                rules = tables.rules_of[symbol]
                if any(rule.use == "interrupt" for rule in rules):
                    finished |= {rule.children[0]: row.name for rule in rules if rule.use == "script"}
                else:
                    finished[symbol] = row.name
        return finished

    @cached_property
    def _progress(self) -> Mapping[str, tuple[Floats, Floats]]:
        """For each activity, running totals over the samples: of those inside it, and of its whole instances."""
        tracks = self.scene.tracks
        weights: dict[str, Floats] = defaultdict(lambda: np.zeros(len(tracks.time) + 1))
        for mover, phrases in enumerate(self.activities or ()):
            for phrase in phrases:
                first, last = tracks.sample_at(mover, np.array([phrase.begin, phrase.end])).tolist()
                weights[self.tables.symbols[phrase.symbol].name or ""][first + 1 : last + 1] = 1 / max(last - first, 1)
        return {name: (np.cumsum(weights[name] > 0), np.cumsum(weights[name])) for name in self._finished.values()}

    def _activity_cost(self, name: str, spans: Spans) -> Floats:
        inside, instances = self._progress[name]
        share = spans.change(inside) / np.maximum(spans.last - spans.first, 1)
        gain, miss = self.scene.parameters["activity_gain"], self.scene.parameters["skip_cost"]
        return miss * (1 - share) - gain * share * np.minimum(spans.change(instances), 1.0)
