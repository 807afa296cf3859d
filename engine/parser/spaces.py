"""The two things that a forest can be grown over: the spans of a lattice, and sets of phrases."""

from collections.abc import Mapping, Sequence

import numpy as np

from skygram.engine.account import Phrase
from skygram.engine.arrays import Floats, Ints
from skygram.engine.expressions import Expression
from skygram.engine.model import Model
from skygram.engine.parser.forest import Trees, no_trees
from skygram.engine.parser.lattice import Lattice
from skygram.engine.parser.pivot_table import Context
from skygram.engine.spans import Spans


class Sequences:
    """Every span of a lattice is a token of every terminal whose factors allow it."""

    def __init__(self, model: Model, lattice: Lattice, beam: float) -> None:
        self.model, self.lattice, self.beam = model, lattice, beam
        self.context = Context(sets=False, longest=lattice.longest)
        self._measured: dict[Expression, Floats] = {}

    def spans(self, first: Ints, last: Ints) -> Spans:
        return self.lattice.between(first, last)

    def tokens(self, symbol: int) -> Trees | None:
        if not self.model.is_token(symbol):
            return None
        spans = self.lattice.spans
        rows, cost = np.arange(len(spans)), np.zeros(len(spans))
        # A `require` goes first, so that the other factors are measured only where it holds.
        for factor in sorted(self.model.factors(symbol), key=lambda factor: factor.slip > 0):
            cost = cost + factor.cost(self._measure(factor.subject, spans), spans.duration)
            if not factor.slip:
                possible = np.flatnonzero(np.isfinite(cost))
                spans, rows, cost = spans.select(possible), rows[possible], cost[possible]
        return self._trees(symbol, rows, cost + self.model.token_cost(symbol, spans), partial=False)

    def partial(self, symbol: int) -> Trees:
        """The spans as instances of the symbol that were cut short."""
        spans = self.lattice.spans
        cost = self.model.partial_cost(symbol, spans)
        for factor in self.model.factors(symbol, partial=True):
            cost = cost + factor.cost(self._measure(factor.subject, spans), spans.duration)
        return self._trees(symbol, np.arange(len(spans)), cost, partial=True)

    def _measure(self, subject: Expression, spans: Spans) -> Floats:
        if spans is not self.lattice.spans:
            return self.model.measure(subject, spans)
        if subject not in self._measured:
            self._measured[subject] = self.model.measure(subject, spans)
        return self._measured[subject]

    def _trees(self, symbol: int, rows: Ints, cost: Floats, partial: bool) -> Trees:
        lattice = self.lattice

        def build(row: int) -> Phrase:
            first, last = lattice.first[row], lattice.last[row]
            team, begin, end = lattice.teams[lattice.lane[first]], lattice.time(first), lattice.time(last)
            return Phrase(symbol, team, begin, end, departure="cut_short" if partial else None)

        kept = np.isfinite(cost) & (cost <= self.beam)
        return Trees(lattice.first[rows[kept]], lattice.last[rows[kept]], cost[kept], rows[kept], build)


class Sets:
    """Each of `elements` is a bit, and stands for some movers over some time."""

    def __init__(
        self,
        model: Model,
        elements: Sequence[Phrase],
        leaves: Mapping[int, Trees],
        unions: Sequence[int] = (),
    ) -> None:
        self.model, self.elements, self.leaves = model, elements, leaves
        self.context = Context(sets=True, unions=np.unique(np.array(unions, np.int64)))

    def tokens(self, symbol: int) -> Trees | None:
        if symbol in self.leaves:
            return self.leaves[symbol]
        return no_trees() if self.model.tables.symbols[symbol].kind in ("team", "terminal") else None

    def spans(self, first: Ints, last: Ints) -> Spans:
        masks, which = np.unique(first, return_inverse=True)
        return self.model.spans_of([self._union(mask) for mask in masks.tolist()]).select(which)

    def _union(self, mask: int) -> Phrase:
        parts = [element for bit, element in enumerate(self.elements) if mask >> bit & 1]
        movers = tuple(mover for part in parts for mover in part.movers)
        return Phrase(-1, movers, min(part.begin for part in parts), max(part.end for part in parts))
