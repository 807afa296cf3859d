"""Leftmost derivations as a finite automaton, whose states are the stacks of symbols still to be flown.

Only the symbols that the forest must build whole are read as tokens: those with factors, and those that recur
other than at their tail. The rest are expanded on the stack, so a repetition costs a state, not a span.
"""

from enum import IntEnum
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from attrs import frozen

from skygram.engine.errors import InputError
from skygram.engine.model import Model
from skygram.engine.tables import PLAIN, Rule

MOST_STATES = 50_000


class Move(IntEnum):
    """Those before `STEP` stay at one cut. The rest pass over a span."""

    EXPAND = 0
    """Replace the top symbol by a rule's children."""
    PASS = 1
    SKIP = 2
    DETOUR = 3
    """Begin plain movement that the script does not have."""
    ARRIVE = 4
    """End a run of `STEP`s, which is an instance of `symbol` or else a detour."""
    TRIGGER = 5
    """Leave an interrupted stage for its handler."""
    AGAIN = 6
    """Begin the next root of a run."""
    STEP = 7
    """Move plainly to the next cut."""
    READ = 8
    CUT_SHORT = 9
    INTERRUPTED = 10
    """Read an unfinished symbol, which a `TRIGGER` must follow."""


@frozen
class Arc:
    source: int
    target: int
    move: Move
    symbol: int = -1
    rule: Rule | None = None


@frozen
class _Watch:
    """On the stack beneath the script of a stage that these rules may interrupt."""

    rules: tuple[Rule, ...]


Stack = tuple[int | _Watch, ...]


class Automaton:
    """Accepts one `root`, with departures from its script, or else any run of `root`s, with none.

    States are numbered so that every arc that stays at one cut leads to a higher number.
    """

    def __init__(self, model: Model, root: int, run: bool) -> None:
        self.model, self.root, self.run = model, root, run
        self._is_whole = cache(self._must_be_whole)
        self._numbers: dict[tuple[object, Stack], int] = {}
        self._waiting: list[Stack] = []
        self._arcs: list[Arc] = []
        start, final = self._state((root,)), self._state(())
        while self._waiting:
            self._leave(self._waiting.pop())
        if run:
            self._arcs.append(Arc(final, start, Move.AGAIN))
        else:
            final = self._detour(final, ())
        order = self._order()
        self.size, self.start, self.final = len(order), order[start], order[final]
        arcs = (Arc(order[a.source], order[a.target], a.move, a.symbol, a.rule) for a in self._arcs)
        self.arcs = sorted(arcs, key=lambda arc: arc.source)

    def _must_be_whole(self, symbol: int) -> bool:
        tables = self.model.tables
        if self.model.is_token(symbol) or self.model.factors(symbol):
            return True
        return any(
            (rule.use == "interrupt" or len(rule.children) == 2) and symbol in tables.below(rule.children[0])
            for rule in tables.rules_of[symbol]
        )

    def _state(self, stack: Stack, doing: object = None) -> int:
        if (doing, stack) not in self._numbers:
            if len(self._numbers) == MOST_STATES:
                row = self.model.tables.symbols[self.root]
                raise InputError(
                    f"'{row.name or row.category}' has over {MOST_STATES:,} ways to be under way", row.location
                )
            self._numbers[doing, stack] = len(self._numbers)
            if doing is None and stack:
                self._waiting.append(stack)
        return self._numbers[doing, stack]

    def _leave(self, stack: Stack) -> None:
        """Add the arcs out of a state."""
        here, top, rest = self._state(stack), stack[0], stack[1:]
        if isinstance(top, _Watch):
            self._arcs.append(Arc(here, self._state(rest), Move.PASS))
            return
        if not self.run and (self._is_whole(top) or self.model.tables.symbols[top].kind == "stage"):
            self._arcs.append(Arc(here, self._state(rest), Move.SKIP, top))
        if self._is_whole(top):
            self._read(here, top, rest)
        else:
            self._expand(here, top, rest)

    def _expand(self, here: int, symbol: int, rest: Stack) -> None:
        rules = self.model.tables.rules_of[symbol]
        watch = _Watch(tuple(rule for rule in rules if rule.use == "interrupt"))
        if watch.rules and watch not in rest:
            for rule in watch.rules:
                handler = self._state((rule.children[1], *rest))
                self._arcs.append(Arc(self._state(rest, rule), handler, Move.TRIGGER, rule.children[0], rule))
            rest = (watch, *rest)
        self._arcs += [
            Arc(here, self._state((*rule.children, *rest)), Move.EXPAND, symbol, rule)
            for rule in rules
            if rule.use != "interrupt"
        ]

    def _read(self, here: int, symbol: int, rest: Stack) -> None:
        after = self._state(rest)
        if not self.run:
            here = self._detour(here, (symbol, *rest))
            self._arcs.append(Arc(here, after, Move.CUT_SHORT, symbol))
        if self.model.tables.kinematic_of.get(symbol) == PLAIN and not self.model.factors(symbol):
            self._steps(here, self._state((symbol, *rest), "plain"), after, symbol)
        else:
            self._arcs.append(Arc(here, after, Move.READ, symbol))
        for depth, watch in enumerate(rest, 1):
            for rule in watch.rules if isinstance(watch, _Watch) else ():
                self._arcs.append(Arc(here, self._state(rest[depth:], rule), Move.INTERRUPTED, symbol))

    def _detour(self, here: int, stack: Stack) -> int:
        """The state after an optional detour."""
        setting_off, back = self._state(stack, "setting off"), self._state(stack, "back")
        self._arcs += [Arc(here, back, Move.PASS), Arc(here, setting_off, Move.DETOUR)]
        self._steps(setting_off, self._state(stack, "detour"), back, -1)
        return back

    def _steps(self, source: int, moving: int, target: int, symbol: int) -> None:
        self._arcs += [
            Arc(source, moving, Move.STEP),
            Arc(moving, moving, Move.STEP),
            Arc(moving, target, Move.ARRIVE, symbol),
        ]

    def _order(self) -> dict[int, int]:
        """Sort the states. Skipping a whole repetition would lead back to its start, so one skip there is dropped."""
        while True:
            sorter: TopologicalSorter[int] = TopologicalSorter(dict.fromkeys(self._numbers.values(), ()))
            for arc in self._arcs:
                if arc.move < Move.STEP:
                    sorter.add(arc.target, arc.source)
            try:
                return {state: number for number, state in enumerate(sorter.static_order())}
            except CycleError as error:
                cycle = set(pairwise(error.args[1]))
                skips = [arc for arc in self._arcs if arc.move == Move.SKIP and (arc.source, arc.target) in cycle]
                self._arcs.remove(skips[-1])
