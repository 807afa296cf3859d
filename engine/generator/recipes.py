"""What the generator does with each symbol, worked out once from the tables."""

import math
from collections.abc import Mapping
from functools import cached_property, lru_cache

import numpy as np
from attrs import evolve, frozen

from skygram.engine.arrays import Floats
from skygram.engine.distributions import Distribution, Interval
from skygram.engine.expressions import OPERATORS, Call, Expression, calls, names
from skygram.engine.factors import Factor
from skygram.engine.registry import Registry
from skygram.engine.tables import Rule, RuleTables

DURATION = "duration"
_CLOCK = ("begin", "end")


@frozen(eq=False, slots=False)
class Demand:
    """A factor, with its index in its symbol, as the generator treats it."""

    index: int
    factor: Factor
    feature: Call | None
    """Its subject, if that is a bare feature whose value can be drawn as a goal."""
    sufficient: Expression | None = None
    """Of a condition `a or b` that reads other movers: a side that does not, and so can settle it early."""

    @property
    def steers_only(self) -> bool:
        return self.factor.model is not None and self.factor.model == self.factor.against

    @cached_property
    def is_bound(self) -> bool:
        """Whether it only bounds the feature, and so leaves alone any goal that it admits."""
        model = self.factor.model
        return isinstance(model, Interval) and self.factor.draw is None and not self.steers_only

    @cached_property
    def is_limit(self) -> bool:
        """Whether it is a `require` with one bound, which says what may not happen more than what does."""
        model = self.factor.model
        return (
            self.is_bound
            and not self.factor.slip
            and isinstance(model, Interval)
            and math.isinf(model.high - model.low)
        )

    @cached_property
    def is_portable(self) -> bool:
        """Whether it measures the same wherever and whenever the same shape is flown."""
        subject = self.factor.subject
        return not self.places and not any(call.function in _CLOCK for call in calls(subject))

    @cached_property
    def places(self) -> tuple[str, ...]:
        return tuple(name.name for name in names(self.factor.subject) if name.sort == "place")

    @cached_property
    def reads_parts(self) -> bool:
        return any(call.of for call in calls(self.factor.subject))

    def admits(self, value: float) -> bool:
        model = self.factor.model
        return self.is_bound and isinstance(model, Interval) and model.low <= value <= model.high

    def draw(self, rng: np.random.Generator) -> float:
        model, against = self.factor.model, self.factor.against
        assert model is not None
        if not isinstance(model, Interval) or math.isfinite(model.high - model.low):
            return model.draw(rng)
        if isinstance(against, Distribution) and against.below(model.high) - against.below(model.low) > 1e-9:
            return _draw_within(against, model, rng)
        # With no background to draw from, aim just inside the bound.
        return model.low + abs(model.low) / 20 if math.isfinite(model.low) else model.high - abs(model.high) / 20

    def ratios(self, values: Floats) -> list[float]:
        """The likelihood ratio of each value that could be measured, over that of the best value."""
        model = self.factor.model
        if model is None or isinstance(model, Interval):
            known = [value for value in values.tolist() if not math.isnan(value)]
            return [float(value != 0 if model is None else model.low <= value <= model.high) for value in known]
        factor, least = self._weighed
        return np.exp(np.minimum(least - factor.cost(values[~np.isnan(values)], 1.0), 0.0)).tolist()

    @cached_property
    def _weighed(self) -> tuple[Factor, float]:
        """The factor as a weight, and its least cost. Slip is the parser's allowance for others, so none is taken."""
        assert self.factor.model is not None
        factor = evolve(self.factor, slip=0.0, per=None)
        if self.steers_only or not isinstance(factor.against, Distribution):
            factor = evolve(factor, against=Interval(-1e9, 1e9))
        rng = np.random.default_rng(0)
        return factor, float(factor.cost(np.array([self.factor.model.draw(rng) for _ in range(64)]), 1.0).min())


@frozen(eq=False)
class Recipe:
    rules: tuple[Rule, ...]
    interrupts: tuple[Rule, ...]
    goals: tuple[Demand, ...]
    rehearsed: tuple[Demand, ...]
    """Judged on candidates for the node, unless their goal was met."""
    reviewed: tuple[Demand, ...]
    """Judged on the finished mission, since they read more than the lead's own track."""
    repeats: bool


class Recipes:
    def __init__(self, tables: RuleTables, registry: Registry) -> None:
        self.tables = tables
        self._features = registry.functions["feature"]
        self.throughout = frozenset(name for name, feature in self._features.items() if feature.throughout)
        self._recipes: dict[int, Recipe] = {}

    def __getitem__(self, symbol: int) -> Recipe:
        if symbol not in self._recipes:
            self._recipes[symbol] = self._recipe(symbol)
        return self._recipes[symbol]

    def prolongs(self, symbols: tuple[int, ...]) -> bool:
        """Whether these symbols may end in a repetition."""
        return bool(symbols) and any(tail in self._tails[tail] for tail in (symbols[-1], *self._tails[symbols[-1]]))

    def _recipe(self, symbol: int) -> Recipe:
        row, rules = self.tables.symbols[symbol], self.tables.rules_of[symbol]
        # The features that stand for actions and triggers hold because the generator performs those.
        performed = {call.function for call in (*row.first, *row.last, row.trigger) if call}
        demands = [
            Demand(index, factor, _drawable(factor), self._sufficient(factor.subject))
            for index, factor in enumerate(row.factors)
            if not (isinstance(factor.subject, Call) and factor.subject.function in performed)
        ]
        wide = [c for c in demands if row.kind == "mission" or self._is_contextual(c.factor.subject)]
        own = [demand for demand in demands if demand not in wide]
        return Recipe(
            rules=tuple(rule for rule in rules if rule.use == "script"),
            interrupts=tuple(rule for rule in rules if rule.use == "interrupt"),
            goals=tuple(sorted((demand for demand in own if demand.feature), key=lambda demand: demand.is_bound)),
            rehearsed=tuple(demand for demand in own if not self._best_effort(demand)),
            reviewed=tuple(wide),
            repeats=symbol in self._tails[symbol],
        )

    def _is_contextual(self, subject: Expression) -> bool:
        return any(self._features[call.function].contextual for call in calls(subject))

    def _sufficient(self, subject: Expression) -> Expression | None:
        sides = subject.arguments if isinstance(subject, Call) and subject.function == "or" else ()
        return next((side for side in sides if not self._is_contextual(side)), None)

    def _best_effort(self, demand: Demand) -> bool:
        name = demand.feature.function if demand.feature else ""
        return demand.steers_only and (name in self.throughout or name == DURATION or name.startswith("initial_"))

    @cached_property
    def _tails(self) -> Mapping[int, set[int]]:
        return _Tails(self.tables)


@lru_cache(maxsize=32)
def recipes_for(tables: RuleTables, registry: Registry) -> Recipes:
    """Recipes depend on nothing that changes, so the runs of one grammar share them."""
    return Recipes(tables, registry)


class _Tails(dict[int, set[int]]):
    """For each symbol, those in which its script may end."""

    def __init__(self, tables: RuleTables) -> None:
        self._rules = tables.rules_of

    def __missing__(self, symbol: int) -> set[int]:
        found: set[int] = set()
        pending = [symbol]
        while pending:
            fresh = {rule.children[-1] for rule in self._rules[pending.pop()] if rule.use == "script"} - found
            found |= fresh
            pending += fresh
        self[symbol] = found
        return found


def _drawable(factor: Factor) -> Call | None:
    subject = factor.subject
    bare = isinstance(subject, Call) and subject.function not in OPERATORS and not subject.of
    return subject if isinstance(subject, Call) and bare and factor.model is not None else None


def _draw_within(background: Distribution, bounds: Interval, rng: np.random.Generator) -> float:
    """Draw from the background between the bounds, by inverting its distribution function if need be."""
    if isinstance(background, Interval):
        return rng.uniform(max(background.low, bounds.low), min(background.high, bounds.high))
    if bounds.low <= (value := background.draw(rng)) <= bounds.high:
        return value
    share = rng.uniform(background.below(bounds.low), background.below(bounds.high))
    low, high = max(bounds.low, -1e9), min(bounds.high, 1e9)
    for _ in range(48):
        middle = (low + high) / 2
        low, high = (middle, high) if background.below(middle) < share else (low, middle)
    return (low + high) / 2
