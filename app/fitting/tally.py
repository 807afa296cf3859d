"""What the phrases of many sorties show of each figure in a grammar."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from skygram.dsl.tracing import Origin, Trace
from skygram.engine.account import Phrase
from skygram.engine.distributions import Distribution
from skygram.engine.model import Model
from skygram.engine.tables import RuleTables
from skygram.fitting.estimators import can_fit


class Tally:
    def __init__(self, tables: RuleTables, trace: Trace) -> None:
        self._tables, self._trace = tables, trace
        self.outcomes: dict[Origin, Counter[int]] = defaultdict(Counter)
        self.entries: Counter[tuple[int, int]] = Counter()
        """How often each category was flown as each symbol."""
        self.values: dict[Origin, list[float]] = defaultdict(list)
        self.written: dict[Origin, Distribution] = {}

    def add(self, model: Model, activities: Iterable[Phrase], scripts: Iterable[Phrase]) -> None:
        """Count one sortie. A phrase that left its script says nothing of what the script would have done."""
        activities = list(activities)
        if self._tables.activity is not None:
            self.entries.update((self._tables.activity, phrase.symbol) for phrase in activities)
        alike: dict[int, list[Phrase]] = defaultdict(list)
        for phrase in (phrase for root in (*activities, *scripts) for phrase in root.walk()):
            alike[phrase.symbol].append(phrase)
            if phrase.rule and not any(part.departure for part in (phrase, *phrase.children)):
                self.entries[phrase.symbol, phrase.rule.children[0]] += 1
                for origin, outcome, _ in self._trace.decisions.get(phrase.rule, ()):
                    self.outcomes[origin][outcome] += 1
        for (symbol, position), origin in self._trace.models.items():
            self._measure(model, symbol, position, origin, alike.get(symbol, []))

    def _measure(self, model: Model, symbol: int, position: int, origin: Origin, phrases: list[Phrase]) -> None:
        factor = self._tables.symbols[symbol].factors[position]
        counted = (None, "cut_short") if model.holds_throughout(factor) else (None,)
        phrases = [phrase for phrase in phrases if phrase.departure in counted and phrase.begin < phrase.end]
        if not phrases or factor.model is None or not can_fit(factor.model):
            return
        values = model.measure(factor.subject, model.spans_of(phrases), model.parts_of(phrases))
        if known := values[np.isfinite(values)].tolist():
            self.values[origin] += known
            self.written[origin] = factor.model
