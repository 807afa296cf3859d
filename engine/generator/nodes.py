"""The grammar tree as the generator grows it."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias

from skygram.engine.account import Departure, Phrase
from skygram.engine.flight import Goal, Manoeuvre
from skygram.engine.tables import Rule

MoversOf: TypeAlias = Callable[[float, float], tuple[int, ...]]
"""Who flies from one time to another, the lead first."""


class Node:
    """One use of a symbol. Trees are as deep as their longest repetition, so nothing here recurses."""

    __slots__ = (
        "aims",
        "begin",
        "children",
        "complete",
        "deadline",
        "drawn",
        "end",
        "flown",
        "goals",
        "manoeuvre",
        "parent",
        "rule",
        "script",
        "symbol",
        "unfinished",
    )

    def __init__(self, symbol: int, parent: "Node | None", begin: float) -> None:
        self.symbol, self.parent = symbol, parent
        self.begin = self.end = begin
        self.rule: Rule | None = None
        self.script: tuple[int, ...] = ()
        """The symbols of its children, of which `children` are grown and `flown` have been entered."""
        self.children: list[Node] = []
        self.flown = 0
        self.complete = False
        """Nothing more is to be grown below it."""
        self.unfinished = False
        self.manoeuvre: Manoeuvre | None = None
        self.goals: Mapping[str, Goal] = {}
        self.aims: dict[int, Goal] = {}
        """The goals that its own factors set, by the factor's index."""
        self.deadline: Goal | None = parent.deadline if parent else None
        self.drawn: Mapping[str, list[float]] = parent.drawn if parent else {}
        """Each `draw` in scope, with its value once a factor has used it."""

    def follow(self, rule: Rule) -> None:
        self.rule, self.script = rule, rule.children

    def walk(self) -> "Iterator[Node]":
        """This node and all below it, parents first and in time order."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += reversed(node.children)

    def phrase(self, movers: MoversOf, begin: float = -math.inf, end: float = math.inf) -> Phrase | None:
        """The part of the tree that lies between two times, or None if no time is left of it."""
        phrases: dict[Node, Phrase] = {}
        for node in reversed(list(self.walk())):
            first, last = max(node.begin, begin), min(node.end, end)
            if last - first > 1e-6:
                children = tuple(phrases[child] for child in node.children if child in phrases)
                departure: Departure | None = "cut_short" if node.unfinished or last < node.end else None
                phrases[node] = Phrase(node.symbol, movers(first, last), first, last, node.rule, children, departure)
        return phrases.get(self)
