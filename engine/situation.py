"""Situation trees (McMichael et al., §3 and §4), and the portfolio that holds them."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from importlib.metadata import entry_points
from typing import Literal

from attrs import field, frozen

from skygram.engine.recording import Event, TrackKind
from skygram.engine.units import UNITS

__all__ = ["Derivation", "Evidence", "Intent", "Node", "Situation", "Store", "TrackSummary", "Tree"]

TRUTH = "truth"
"""The unit of a condition."""


@frozen
class Intent:
    allegiance: Literal["friendly", "hostile", "neutral"] | None = None
    posture: Literal["offensive", "defensive"] | None = None


@frozen
class Store:
    """A weapon, which is an asset of its carrier until it is released."""

    id: str
    carrier: str
    state: Literal["aboard", "released", "lost"]
    """Its state as the node ends."""


@frozen
class Evidence:
    """One factor of a node: the clause, what was measured (in SI units), and its cost in nats."""

    clause: str
    value: float | None
    cost: float
    unit: str = ""
    """The unit in which a reader of the clause would want the value."""

    @property
    def measured(self) -> str:
        if self.value is None:
            return "nothing"
        if self.unit == TRUTH:
            return str(bool(self.value)).lower()
        value = self.value / (UNITS[self.unit][0] if self.unit in UNITS else 1)
        return f"{value:,.{0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2}f} {self.unit}".strip()


@frozen
class Derivation:
    """A node of the grammar tree inside a sequence set (§5). `head` is the id of a situation node."""

    category: str
    combinator: str | None
    head: str | None
    children: "tuple[Derivation, ...]" = ()


@frozen(eq=False)
class Node:
    """A stage, an object or a segment, with the fields of §3.1."""

    id: str
    kind: Literal["stage", "object", "segment"]
    name: str
    category: str
    assets: tuple[str, ...]
    begin: float
    end: float
    task: str | None = None
    tactic: str | None = None
    intent: Intent | None = None
    kinematics: Mapping[str, float] = field(factory=dict)
    """A summary in SI units, with angles in degrees."""
    parent: str | None = None
    predecessors: tuple[str, ...] = ()
    children: "tuple[Node, ...]" = ()
    derivation: Derivation | None = None
    label: str | None = None
    """A team's name in its mission, or a stage's label in its tactic."""
    role: str | None = None
    side: str | None = None
    stores: tuple[Store, ...] = ()
    confidence: float = 1.0
    factors: tuple[Evidence, ...] = ()

    def walk(self) -> "Iterator[Node]":
        """This node and all below it, parents first."""
        yield self
        for child in self.children:
            yield from child.walk()

    def find(self, name: str) -> "list[Node]":
        """The nodes of this name, at any depth."""
        return [node for node in self.walk() if node.name == name]


@frozen(eq=False)
class Tree:
    root: Node
    probability: float = 1.0
    cost: float = 0.0
    """Nats, relative to plain movement with no structure."""
    mission: str | None = None
    places: Mapping[str, tuple[float, float]] = field(factory=dict)
    """The mission's places, in the coordinates of the recording."""


@frozen
class TrackSummary:
    id: str
    kind: TrackKind
    name: str | None
    side: str | None
    begin: float
    end: float


@frozen(eq=False)
class Situation:
    """What happened in a recording: its tracks, its events, and a portfolio of trees, best first."""

    epoch: datetime | None
    tracks: tuple[TrackSummary, ...]
    events: tuple[Event, ...]
    trees: tuple[Tree, ...]
    grammar: str | None = None
    """The digest of the rule tables."""

    @property
    def root(self) -> Node:
        """The root of the best tree."""
        return self.trees[0].root

    def _repr_svg_(self) -> str:
        """Notebooks draw the best tree. The drawing code is found by entry point, since the engine has none."""
        return entry_points(group="skygram.display")["svg"].load()(self)
