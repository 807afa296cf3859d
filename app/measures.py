"""Holding a parse against the truth."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np
from attrs import asdict, evolve, frozen

from skygram.engine.situation import Node, Situation

Span: TypeAlias = tuple[float, float]
Timeline: TypeAlias = Mapping[Hashable, Sequence[Span]]
"""When something holds, for each track or pair of tracks."""


@frozen
class Agreement:
    """How much was found, how much is true, and how much is both. Add them to pool several recordings."""

    found: float = 0.0
    true: float = 0.0
    both: float = 0.0

    def __add__(self, other: "Agreement") -> "Agreement":
        return Agreement(self.found + other.found, self.true + other.true, self.both + other.both)

    @property
    def precision(self) -> float:
        return self.both / self.found if self.found else 1.0

    @property
    def recall(self) -> float:
        return self.both / self.true if self.true else 1.0

    @property
    def f1(self) -> float:
        return 2 * self.both / (self.found + self.true) if self.found + self.true else 1.0


@frozen
class Comparison:
    formations: Agreement
    """In seconds that a pair of tracks is in one formation."""
    orbits: Agreement
    """In seconds that a track is in an orbit."""
    nodes: Agreement
    """In stages and objects."""
    boundary_error: float | None
    """The median number of seconds between the ends of matched nodes. Ends that the tracks fix are left out."""

    def to_json(self) -> dict[str, Any]:
        rates = {
            name: {"f1": found.f1, "precision": found.precision, "recall": found.recall, **asdict(found)}
            for name, found in self._agreements().items()
        }
        return {"format": "skygram.comparison/1", **rates, "boundary_error": self.boundary_error}

    def __str__(self) -> str:
        lines = [f"{'':12}{'F1':>7}{'precision':>11}{'recall':>8}{'true':>10}"]
        for name, found in self._agreements().items():
            size = f"{found.true:,.0f}{'' if name == 'nodes' else ' s'}"
            lines.append(f"{name:12}{found.f1:7.3f}{found.precision:11.3f}{found.recall:8.3f}{size:>10}")
        if self.boundary_error is not None:
            lines.append(f"Median boundary error: {self.boundary_error:.1f} s")
        return "\n".join(lines)

    def _agreements(self) -> dict[str, Agreement]:
        return {"formations": self.formations, "orbits": self.orbits, "nodes": self.nodes}


def compare(found: Situation, truth: Situation, margin: float = 0.0) -> Comparison:
    """Compare the best trees. Seconds within `margin` of a true change of formation or orbit are not counted."""
    found = on_clock_of(truth, found)
    matches = match_nodes(found, truth)
    fixed = {time for track in truth.tracks for time in (track.begin, track.end)}
    errors = [
        abs(ours - theirs)
        for node, true in matches.items()
        for ours, theirs in ((node.begin, true.begin), (node.end, true.end))
        if theirs not in fixed
    ]
    return Comparison(
        agreement(timeline(found, "formation", 2), timeline(truth, "formation", 2), margin, fixed),
        agreement(timeline(found, "orbit", 1), timeline(truth, "orbit", 1), margin, fixed),
        Agreement(len(structure(found)), len(structure(truth)), len(matches)),
        float(np.median(errors)) if errors else None,
    )


def on_clock_of(other: Situation, situation: Situation) -> Situation:
    """The situation with its times counted from the other's epoch. A table's epoch is only its first report."""
    if not (situation.epoch and other.epoch) or situation.epoch == other.epoch:
        return situation
    shift = (situation.epoch - other.epoch).total_seconds()

    def moved(node: Node) -> Node:
        return evolve(node, begin=node.begin + shift, end=node.end + shift, children=tuple(map(moved, node.children)))

    return evolve(
        situation,
        epoch=other.epoch,
        tracks=tuple(evolve(track, begin=track.begin + shift, end=track.end + shift) for track in situation.tracks),
        events=tuple(evolve(event, time=event.time + shift) for event in situation.events),
        trees=tuple(evolve(tree, root=moved(tree.root)) for tree in situation.trees),
    )


def timeline(situation: Situation, name: str, size: int) -> Timeline:
    """When each set of `size` tracks exists and is within one node of this name."""
    lives = {track.id: (track.begin, track.end) for track in situation.tracks}
    spans: dict[Hashable, list[Span]] = defaultdict(list)
    for node in situation.root.find(name):
        for ids in combinations(sorted(lives.keys() & node.assets), size):
            begins, ends = zip((node.begin, node.end), *(lives[id] for id in ids), strict=True)
            spans[ids].append((max(begins), min(ends)))
    return {key: united for key, pieces in spans.items() if (united := unite(pieces))}


def agreement(found: Timeline, truth: Timeline, margin: float = 0.0, fixed: Iterable[float] = ()) -> Agreement:
    """Seconds in common. Those within `margin` of a true span's end are left out, unless that end is `fixed`."""
    total, fixed = Agreement(), set(fixed)
    for key in {**found, **truth}:
        ours, theirs = unite(found.get(key, ())), unite(truth.get(key, ()))
        unsure = unite((time - margin, time + margin) for span in theirs for time in span if time not in fixed)
        times = np.unique([time for span in (*ours, *theirs, *unsure) for time in span])
        middles = (times[1:] + times[:-1]) / 2
        is_ours, is_theirs, is_unsure = (np.searchsorted(np.ravel(s), middles) % 2 == 1 for s in (ours, theirs, unsure))
        seconds = np.diff(times) * ~is_unsure
        total += Agreement(*(float(seconds[which].sum()) for which in (is_ours, is_theirs, is_ours & is_theirs)))
    return total


def unite(spans: Iterable[Span]) -> list[Span]:
    """The same seconds as disjoint spans, in order."""
    united: list[Span] = []
    for begin, end in sorted(span for span in spans if span[0] < span[1]):
        if united and begin <= united[-1][1]:
            united[-1] = united[-1][0], max(end, united[-1][1])
        else:
            united.append((begin, end))
    return united


def structure(situation: Situation) -> list[Node]:
    """The stages and objects of the best tree."""
    return [node for node in situation.root.walk() if node.kind != "segment"]


def match_nodes(found: Situation, truth: Situation) -> dict[Node, Node]:
    """Pair nodes of one name that share over half of their track-seconds, each at most once, best first."""
    lives = {track.id: (track.begin, track.end) for track in (*found.tracks, *truth.tracks)}

    def seconds(assets: Iterable[str], begin: float, end: float) -> float:
        return sum(max(min(end, lives[id][1]) - max(begin, lives[id][0]), 0.0) for id in assets if id in lives)

    holding: dict[tuple[str, str], list[Node]] = defaultdict(list)
    for true in structure(truth):
        for asset in true.assets:
            holding[true.name, asset].append(true)
    candidates = []
    for node in structure(found):
        for true in dict.fromkeys(true for asset in node.assets for true in holding[node.name, asset]):
            common = seconds(
                sorted({*node.assets} & {*true.assets}), max(node.begin, true.begin), min(node.end, true.end)
            )
            either = seconds(node.assets, node.begin, node.end) + seconds(true.assets, true.begin, true.end) - common
            if common > either / 2:
                candidates.append((common / either, node, true))
    matches: dict[Node, Node] = {}
    taken: set[Node] = set()
    for _, node, true in sorted(candidates, key=lambda candidate: -candidate[0]):
        if node not in matches and true not in taken:
            matches[node] = true
            taken.add(true)
    return matches
