"""The shared forest (§8.3): the best tree of each symbol over each extent, built level by level.

A symbol with factors closes a level. The pivot table derives its trees from the finished symbols below it, its
factors are then measured on all those trees at once, and the survivors are tokens to every level above.
"""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from attrs import evolve, frozen

from skygram.engine.account import Phrase
from skygram.engine.arrays import Bools, Floats, Ints
from skygram.engine.expressions import calls
from skygram.engine.factors import Factor
from skygram.engine.model import Model, Part
from skygram.engine.parser import pivot_table
from skygram.engine.parser.pivot_table import FIRST, LAST, LEFT, MARKS, RIGHT, RULE, SYMBOL, Context
from skygram.engine.spans import Spans
from skygram.engine.tables import Rule

Path = tuple[str, ...]


@frozen(eq=False)
class Trees:
    """The trees of one symbol. `first` and `last` are extents, as the pivot table has them."""

    first: Ints
    last: Ints
    cost: Floats
    source: Ints
    build: Callable[[int], Phrase]
    """Makes the phrase for a value of `source`."""

    def __len__(self) -> int:
        return len(self.cost)

    def select(self, which: Ints | Bools) -> "Trees":
        return Trees(self.first[which], self.last[which], self.cost[which], self.source[which], self.build)

    def phrase(self, row: int) -> Phrase:
        return self.build(int(self.source[row]))


class Space(Protocol):
    """What the extents stand for: spans of a lattice, or sets of tokens."""

    @property
    def context(self) -> Context: ...

    def tokens(self, symbol: int) -> Trees | None:
        """The symbol's trees, with its factors paid, if it is a leaf in this space."""

    def spans(self, first: Ints, last: Ints) -> Spans: ...


def no_trees() -> Trees:
    nothing = np.empty(0, np.int64)
    return Trees(nothing, nothing, np.empty(0), nothing, [].__getitem__)


def join(symbol: int, rule: Rule, children: Sequence[Phrase]) -> Phrase:
    """The phrase that a rule makes of its children. The head's lead is its lead."""
    ordered = sorted(range(len(children)), key=lambda index: index != rule.head)
    movers = tuple(dict.fromkeys(mover for index in ordered for mover in children[index].movers))
    return Phrase(symbol, movers, min(c.begin for c in children), max(c.end for c in children), rule, tuple(children))


class Forest:
    """Trees are derived on demand. Any that costs more than `beam` is dropped; an infinite beam is exact."""

    def __init__(self, model: Model, space: Space, beam: float) -> None:
        self.model, self.space, self.beam = model, space, beam
        self._finished: dict[int, Trees] = {}
        self._tokens: dict[int, Trees | None] = {}

    def trees(self, symbol: int) -> Trees:
        if (tokens := self._leaf(symbol)) is not None:
            return tokens
        if symbol not in self._finished:
            self._finish(symbol)
        return self._finished[symbol]

    def _leaf(self, symbol: int) -> Trees | None:
        if symbol not in self._tokens:
            self._tokens[symbol] = self.space.tokens(symbol)
        return self._tokens[symbol]

    def _finish(self, symbol: int) -> None:
        """A symbol that derives itself through a factor is derived again from its last trees, until they settle."""
        tables, self._finished[symbol] = self.model.tables, no_trees()
        recurs = any(symbol in tables.below(*rule.children) for rule in tables.rules_of[symbol])
        while True:
            known, before = set(self._finished), self._finished[symbol]
            after = self._finished[symbol] = self._derive(symbol)
            if not recurs or (len(after) == len(before) and np.allclose(after.cost, before.cost)):
                return
            for dependent in set(self._finished) - known:
                if symbol in tables.below(dependent):
                    del self._finished[dependent]

    def _derive(self, symbol: int) -> Trees:
        factors = self.model.factors(symbol)
        paths = list(dict.fromkeys(call.of for factor in factors for call in calls(factor.subject) if call.of))
        level = _Level(self, symbol, paths)
        trees = level.trees()
        for factor in factors:
            spans = self.space.spans(trees.first, trees.last)
            value = self.model.measure(factor.subject, spans, level.part(trees))
            trees = evolve(trees, cost=trees.cost + factor.cost(value, spans.duration))
            trees = trees.select(np.isfinite(trees.cost))
        order = np.lexsort((trees.cost, trees.last, trees.first))
        cheapest = (np.diff(trees.first[order], prepend=-1) != 0) | (np.diff(trees.last[order], prepend=-1) != 0)
        return trees.select(order[cheapest & (trees.cost[order] <= self.beam)])

    def allowed(self, trees: Trees, required: Sequence[Factor]) -> Trees:
        for factor in required:
            spans = self.space.spans(trees.first, trees.last)
            trees = trees.select(np.isfinite(factor.cost(self.model.measure(factor.subject, spans), spans.duration)))
        return trees

    def closes_level(self, symbol: int, paths: Sequence[Path]) -> bool:
        named = any(self.model.answers_to(symbol, path[0]) for path in paths)
        return named or bool(self.model.factors(symbol)) or self._leaf(symbol) is not None


class _Level:
    """One run of the pivot table, from the finished symbols below `root` up to it."""

    def __init__(self, forest: Forest, root: int, paths: Sequence[Path]) -> None:
        self.forest, self.root, self.paths = forest, root, paths
        self.inputs: list[int] = []
        self.rules: list[Rule] = []
        inner = [root]
        for symbol in inner:
            for rule in forest.model.tables.rules_of[symbol]:
                self.rules.append(rule)
                for child in rule.children:
                    into = self.inputs if forest.closes_level(child, paths) else inner
                    if child not in into:
                        into.append(child)
        # The root is numbered twice if it is also one of its own inputs.
        self.parents = {symbol: len(self.inputs) + index for index, symbol in enumerate(inner)}
        self.below = [forest.trees(symbol) for symbol in self.inputs]
        if not paths and all(len(rule.children) == 1 for rule in self.rules):
            # Replacements keep a tree's extent, so what the root requires can be asked of its tokens.
            required = [factor for factor in forest.model.factors(root) if not factor.slip]
            self.below = [forest.allowed(trees, required) for trees in self.below]
        self.starts = np.cumsum([0, *map(len, self.below)])
        self.table = np.empty((0, MARKS + len(paths)), np.int64)

    def trees(self) -> Trees:
        if not self.starts[-1]:
            return no_trees()
        numbers = self.parents | {symbol: index for index, symbol in enumerate(self.inputs)}
        rules = [[self.parents[r.parent], *(numbers[child] for child in r.children), -1][:3] for r in self.rules]
        self.table, costs = pivot_table.fill(
            self._tokens(),
            np.concatenate([trees.cost for trees in self.below]),
            np.array(rules, np.int64),
            np.array([rule.cost for rule in self.rules]),
            self.forest.space.context,
            self.forest.beam,
        )
        rows = np.flatnonzero(self.table[:, SYMBOL] == self.parents[self.root])
        return Trees(self.table[rows, FIRST], self.table[rows, LAST], costs[rows], rows, self._build)

    def _tokens(self) -> Ints:
        model = self.forest.model
        tokens = np.full((self.starts[-1], self.table.shape[1]), -1)
        for index, (symbol, trees) in enumerate(zip(self.inputs, self.below, strict=True)):
            rows = np.arange(self.starts[index], self.starts[index + 1])
            tokens[rows, SYMBOL], tokens[rows, FIRST], tokens[rows, LAST] = index, trees.first, trees.last
            for column, path in enumerate(self.paths, MARKS):
                if any(model.answers_to(below, path[0]) for below in model.tables.below(symbol)):
                    tokens[rows, column] = rows
        return tokens

    def part(self, trees: Trees) -> Part:
        """Find the labelled children of these trees from their marks."""
        model = self.forest.model

        def part(path: Path) -> tuple[Spans, Ints]:
            marks = self.table[trees.source, MARKS + self.paths.index(path)]
            rows = np.flatnonzero(marks >= 0)
            tokens, which = np.unique(marks[rows], return_inverse=True)
            symbols = (self.inputs[index] for index in np.unique(self.table[tokens, SYMBOL]))
            if len(path) == 1 and all(model.answers_to(symbol, path[0]) for symbol in symbols):
                return self.forest.space.spans(self.table[marks[rows], FIRST], self.table[marks[rows], LAST]), rows
            spans, found = model.parts_of([self._build(token) for token in tokens])(path)
            has = np.isin(which, found)
            return spans.select(np.searchsorted(found, which[has])), rows[has]

        return part

    def _build(self, row: int) -> Phrase:
        rule, left, right, symbol = self.table[row, [RULE, LEFT, RIGHT, SYMBOL]].tolist()
        if rule < 0:
            return self.below[symbol].phrase(row - self.starts[symbol])
        children = [self._build(child) for child in (left, right) if child >= 0]
        return join(self.rules[rule].parent, self.rules[rule], children)
