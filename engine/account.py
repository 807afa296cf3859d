"""An account of a scene: the layers that the parser finds or the generator flies, before they become a tree."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, TypeAlias

import numpy as np
from attrs import field, frozen

from skygram.engine.arrays import Ints
from skygram.engine.tables import Rule
from skygram.engine.tracks import Tracks

__all__ = ["Account", "Phrase", "Segment"]

Departure: TypeAlias = Literal["skipped", "cut_short", "unseen"]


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
    """How it left the script: left out, ended early, or outside the recording. A gap in time is a detour."""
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


def company_of(tracks: Tracks, formations: Iterable[Phrase]) -> Ints:
    """For each sample, the index of the formation that it is in, or -1."""
    company = np.full(len(tracks.time), -1)
    for index, formation in enumerate(formations):
        for mover in formation.movers:
            first, last = tracks.sample_at(mover, formation.begin), tracks.sample_at(mover, formation.end)
            company[first : last + (formation.end >= tracks.ends[mover])] = index
    return company
