"""The cheapest way to cover each lane from end to end: a dynamic programme over cuts and automaton states."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from attrs import define, evolve, field, frozen
from numba import njit

from skygram.engine.account import Departure, Phrase
from skygram.engine.arrays import Floats, Ints
from skygram.engine.model import Model
from skygram.engine.parser.automaton import Arc, Automaton, Move
from skygram.engine.parser.forest import Forest, Trees
from skygram.engine.parser.lattice import Lattice
from skygram.engine.parser.spaces import Sequences
from skygram.engine.tables import Rule


@frozen(eq=False, slots=False)
class Cover:
    """One lane's best path. Its phrases are built only if they are asked for."""

    cost: float
    lane: int
    _lattice: Lattice
    _arcs: Sequence[Arc]
    _reads: Sequence[Trees | None]
    _path: Ints
    """Rows of (arc, the row of the tree that it read, the cut that it reached)."""

    def same_as(self, other: "Cover") -> bool:
        return np.array_equal(self._path, other._path)

    @cached_property
    def phrases(self) -> list[Phrase]:
        builder = _Builder(self._lattice, self.lane)
        for arc, row, cut in self._path.tolist():
            trees = self._reads[arc]
            builder.follow(
                self._arcs[arc], cut, trees.phrase(row) if trees and self._arcs[arc].move > Move.STEP else None
            )
        return builder.done

    @cached_property
    def costs(self) -> list[float]:
        """The share of each of `phrases` in the cost, where every arc has one price."""
        shares = [0.0]
        for arc, row, _ in self._path.tolist():
            trees, rule = self._reads[arc], self._arcs[arc].rule
            shares[-1] += (float(trees.cost[row]) if trees else 0.0) + (rule.cost if rule else 0.0)
            if self._arcs[arc].move == Move.AGAIN:
                shares.append(0.0)
        return shares


class Coverer:
    """Covers the lanes of one lattice, for any number of automata that share its forest."""

    def __init__(self, model: Model, lattice: Lattice, beam: float) -> None:
        self.model, self.lattice = model, lattice
        self._space = Sequences(model, lattice, beam)
        self._forest = Forest(model, self._space, beam)
        self._partial: dict[int, Trees] = {}

    def cover(self, automaton: Automaton, lanes: Sequence[int], favour: float = 0.0) -> list[Cover]:
        """`favour` is taken off the price of every choice of the root but its likeliest, to bring out near misses."""
        arcs, lattice = automaton.arcs, self.lattice
        reads = [self._read(arc) for arc in arcs]
        tables = list(dict.fromkeys(trees for trees in reads if trees is not None))
        numbers = {trees: number for number, trees in enumerate(tables)}
        bases = np.cumsum([0, *map(len, tables)])
        cuts = np.arange(len(lattice.samples) + 1)
        starts = np.array([np.searchsorted(t.first, cuts) + base for t, base in zip(tables, bases, strict=False)])
        links = np.array([(a.source, a.target, numbers.get(t, -1)) for a, t in zip(arcs, reads, strict=True)])  # type: ignore[arg-type]
        usual = min(rule.cost for rule in self.model.tables.rules_of[automaton.root]) if favour else 0.0
        prices = np.array([self._prices(arc) for arc in arcs])
        prices[[a.symbol == automaton.root and bool(a.rule and a.rule.cost > usual) for a in arcs]] -= favour
        lasts, costs = np.concatenate([t.last for t in tables]), np.concatenate([t.cost for t in tables])
        covers = []
        for lane in lanes:
            first, last = int(lattice.offsets[lane]), int(lattice.offsets[lane + 1]) - 1
            states = automaton.size, automaton.start, automaton.final
            cost, path = _best_path(links, prices, starts, lasts, costs, first, last, *states)
            path[:, 1] -= bases[links[path[:, 0], 2]]
            covers.append(Cover(cost, lane, lattice, arcs, reads, path))
        return covers

    def _prices(self, arc: Arc) -> tuple[float, float]:
        """An arc's price within the track, and its price if it ends at one of the track's ends."""
        parameters = self.model.scene.parameters
        if arc.move in (Move.SKIP, Move.CUT_SHORT):
            return parameters["skip_cost" if arc.move == Move.SKIP else "cut_short_cost"], parameters["unseen_cost"]
        price = parameters["detour_cost"] if arc.move == Move.DETOUR else arc.rule.cost if arc.rule else 0.0
        return price, price

    def _read(self, arc: Arc) -> Trees | None:
        if arc.move == Move.READ:
            return self._forest.trees(arc.symbol)
        if arc.move == Move.STEP:
            return self._steps
        if arc.move not in (Move.CUT_SHORT, Move.INTERRUPTED, Move.TRIGGER):
            return None
        if arc.symbol not in self._partial:
            self._partial[arc.symbol] = (self._trigger if arc.move == Move.TRIGGER else self._space.partial)(arc.symbol)
        return self._partial[arc.symbol]

    @cached_property
    def _steps(self) -> Trees:
        first = np.flatnonzero(np.diff(self.lattice.lane) == 0)
        return Trees(first, first + 1, np.zeros(len(first)), first, [].__getitem__)

    def _trigger(self, prefix: int) -> Trees:
        """What it costs to say that the prefix's trigger fired at each cut."""
        steps, model = self._steps, self.model
        spans, cost = self.lattice.between(steps.first, steps.last), steps.cost
        for factor in model.factors(prefix):
            if not model.holds_throughout(factor):
                cost = cost + factor.cost(model.measure(factor.subject, spans), spans.duration)
        return evolve(steps, first=steps.last, cost=cost)


@define
class _Open:
    """A phrase whose children are still being read."""

    symbol: int
    rule: Rule
    children: list[Phrase] = field(factory=list)


class _Builder:
    """Turns a path, which is a leftmost derivation, back into phrases. A detour is left as a gap between them."""

    def __init__(self, lattice: Lattice, lane: int) -> None:
        self.lattice, self.team = lattice, lattice.teams[lane]
        self.edges = int(lattice.offsets[lane]), int(lattice.offsets[lane + 1]) - 1
        self.done: list[Phrase] = []
        self._open: list[_Open] = []
        self._cut = self.edges[0]
        self._unfinished: Phrase | None = None

    def follow(self, arc: Arc, cut: int, read: Phrase | None) -> None:
        if arc.move == Move.EXPAND and arc.rule:
            self._open.append(_Open(arc.symbol, arc.rule))
        elif arc.move == Move.SKIP:
            self._add(self._until(cut, arc.symbol, "unseen" if cut in self.edges else "skipped"))
        elif arc.move == Move.ARRIVE and arc.symbol < 0:
            self._cut = cut
        elif arc.move == Move.ARRIVE:
            self._add(self._until(cut, arc.symbol, None))
        elif arc.move == Move.INTERRUPTED:
            self._unfinished, self._cut = read, cut
        elif arc.move == Move.TRIGGER and arc.rule and self._unfinished:
            self._interrupt(arc.rule, self._unfinished)
        elif read:
            self._cut = cut
            self._add(read)

    def _until(self, cut: int, symbol: int, departure: Departure | None) -> Phrase:
        begin, self._cut = self._cut, cut
        return Phrase(symbol, self.team, self.lattice.time(begin), self.lattice.time(cut), departure=departure)

    def _add(self, phrase: Phrase) -> None:
        """Give a finished phrase to its parent, which may finish that too."""
        while self._open:
            parent = self._open[-1]
            parent.children.append(phrase)
            if len(parent.children) < len(parent.rule.children):
                return
            phrase = self._close()
        self.done.append(phrase)

    def _close(self, departure: Departure | None = None) -> Phrase:
        parent = self._open.pop()
        begin, end = parent.children[0].begin, parent.children[-1].end
        return Phrase(parent.symbol, self.team, begin, end, parent.rule, tuple(parent.children), departure)

    def _interrupt(self, rule: Rule, script: Phrase) -> None:
        while True:
            self._open[-1].children.append(script)
            script = self._close("cut_short")
            if script.symbol == rule.parent and script.rule and script.rule.use != "interrupt":
                break
        prefix = Phrase(rule.children[0], self.team, script.begin, script.end, children=(script,))
        self._open.append(_Open(rule.parent, rule, [prefix]))


@njit(cache=True)
def _best_path(
    links: Ints,
    prices: Floats,
    starts: Ints,
    lasts: Ints,
    costs: Floats,
    first: int,
    last: int,
    states: int,
    start: int,
    final: int,
) -> tuple[float, Ints]:
    """Viterbi. `links` has rows (source, target, table), and `starts[table, cut]` is its first tree from that cut."""
    best = np.full((states, last - first + 1), np.inf)
    via = np.empty((states, last - first + 1, 3), np.int32)
    best[start, 0] = 0.0
    for cut in range(first, last + 1):
        for arc in range(len(links)):
            source, target, table = links[arc, 0], links[arc, 1], links[arc, 2]
            so_far = best[source, cut - first]
            if so_far == np.inf:
                continue
            low, high = (0, 1) if table < 0 else (starts[table, cut], starts[table, cut + 1])
            for tree in range(low, high):
                reached = cut if table < 0 else lasts[tree]
                cost = so_far + prices[arc, int(reached in (first, last))] + (0.0 if table < 0 else costs[tree])
                # Of equal paths the first wins, so that rounding never chooses.
                if cost < best[target, reached - first] - 1e-9:
                    best[target, reached - first] = cost
                    at = reached - first
                    via[target, at, 0], via[target, at, 1], via[target, at, 2] = arc, tree, cut
    steps = [(0, 0, 0)]
    state, cut = final, last
    while best[final, -1] < np.inf and (state != start or cut != first):
        arc, tree = int(via[state, cut - first, 0]), int(via[state, cut - first, 1])
        steps.append((arc, tree, cut))
        state, cut = links[arc, 0], int(via[state, cut - first, 2])
    path = np.empty((len(steps) - 1, 3), np.int64)
    for step in range(len(path)):
        path[step, 0], path[step, 1], path[step, 2] = steps[len(path) - step]
    return best[final, -1], path
