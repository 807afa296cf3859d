"""An account of a scene: the layers that the parser finds or the generator flies, before they become a tree."""

from collections.abc import Iterator, Mapping
from typing import Literal, TypeAlias

from attrs import field, frozen

from skygram.engine.tables import Rule

__all__ = ["Account", "Phrase", "Segment"]

Departure: TypeAlias = Literal["skipped", "cut_short", "unseen", "detour"]


@frozen(eq=False)
class Phrase:
    """A node of a grammar tree: these movers, over this time, are an instance of `symbol`."""

    symbol: int
    movers: tuple[int, ...]
    """The first is the lead, on whose track the features are measured."""
    begin: float
    end: float
    rule: Rule | None = None
    """None for a terminal, a finished activity or a departure."""
    children: "tuple[Phrase, ...]" = ()
    departure: Departure | None = None
    """How it left the script: left out, ended early, outside the recording, or plain flying put in."""
    confidence: float = 1.0

    def walk(self) -> "Iterator[Phrase]":
        """This phrase and all below it, parents first and in time order."""
        stack = [self]
        while stack:
            phrase = stack.pop()
            yield phrase
            stack += reversed(phrase.children)


@frozen
class Segment:
    """A kinematically coherent piece of one mover's track (§3)."""

    kinematic: str
    begin: float
    end: float


@frozen(eq=False)
class Account:
    """Four layers over the same seconds."""

    segments: tuple[tuple[Segment, ...], ...]
    """For each mover, end to end."""
    activities: tuple[tuple[Phrase, ...], ...]
    """For each mover, phrases of the `start` category, end to end."""
    groups: tuple[Phrase, ...] = ()
    """Each is a `group` whose members do not change from its begin to its end."""
    mission: Phrase | None = None
    places: Mapping[str, tuple[float, float]] = field(factory=dict)
    """Where the mission's places are, in the plane of the tracks."""
