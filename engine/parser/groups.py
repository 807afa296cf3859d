"""The group layer: who is with whom, cut wherever that changes, with the set derivation of each group (§8.2)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

import numpy as np
from attrs import evolve, frozen

from skygram.engine.account import Phrase, company_of
from skygram.engine.model import Model
from skygram.engine.parser.forest import Forest, Trees
from skygram.engine.parser.links import Link, find_links
from skygram.engine.parser.pivot_table import MOST_MEMBERS
from skygram.engine.parser.settings import linking
from skygram.engine.parser.spaces import Sets
from skygram.engine.partitions import components
from skygram.engine.tables import MEMBER

_EXACT = 8
"""In a larger group, members are taken on one at a time in a fixed order, and subsets are not tried."""


@frozen(eq=False)
class Group:
    phrase: Phrase
    margin: float
    """The gain of the weakest member's best link."""
    cost: float
    """Of its derivation, less its share of each member's best link."""


def parse_groups(model: Model, symbol: int) -> list[Group]:
    links = find_links(model, symbol)
    parts = components((link.one, link.other) for link in links)
    part_of = {mover: index for index, part in enumerate(parts) for mover in part}
    by_part: dict[int, list[Link]] = defaultdict(list)
    for link in links:
        by_part[part_of[link.one]].append(link)
    blink = linking(model.tables, symbol).blink
    memberships = [
        membership
        for part in by_part.values()
        for membership in _constant_memberships(symbol, _align(model, part, blink))
    ]
    if model.company is None:
        model = evolve(model, company=company_of(model.scene.tracks, (phrase for phrase, _ in memberships)))
    groups = [_weigh(*found, held) for phrase, held in memberships if (found := derive(model, phrase))]
    return sorted(groups, key=lambda group: (group.phrase.begin, group.phrase.movers))


def derive(model: Model, group: Phrase) -> tuple[Phrase, float] | None:
    """The best set derivation of a group's members, and its cost. None if the grammar has none."""
    if len(group.movers) > MOST_MEMBERS:
        return group, 0.0
    members = [evolve(group, movers=(mover,)) for mover in group.movers]
    bits = 1 << np.arange(len(members))
    everyone = int(bits.sum())

    def leaves(symbol: int) -> Trees:
        rows = np.arange(len(members))
        neighbours, free = np.full(len(members), everyone), np.zeros(len(members))
        return Trees(bits, neighbours, free, rows, lambda row: evolve(members[row], symbol=symbol))

    terminals = {t.symbol: leaves(t.symbol) for t in model.tables.terminals if t.kinematic == MEMBER}
    unions = list(accumulate(bits.tolist())) if len(members) > _EXACT else []
    trees = Forest(model, Sets(model, members, terminals, unions), np.inf).trees(group.symbol)
    for row in np.flatnonzero(trees.first == everyone).tolist():
        return evolve(trees.phrase(row), movers=group.movers, confidence=group.confidence), float(trees.cost[row])
    return None


def _weigh(phrase: Phrase, cost: float, links: Sequence[Link]) -> Group:
    best = [max((k for k in links if mover in (k.one, k.other)), key=lambda k: k.gain) for mover in phrase.movers]
    shares = (link.gain * min((phrase.end - phrase.begin) / (link.end - link.begin), 1.0) for link in set(best))
    return Group(phrase, min(link.gain for link in best), cost - sum(shares))


def _align(model: Model, links: Sequence[Link], blink: float) -> list[Link]:
    """Make changes that come within a blink of each other simultaneous.

    The end of a track does not move, except that tracks which begin or end within one scan do so together.
    """
    tracks = model.scene.tracks
    movers = {mover for link in links for mover in (link.one, link.other)}
    scan = 2 * max(tracks.step, *(tracks.movers[mover].period for mover in movers))
    births = {time: batch[0] for batch in _batches(tracks.begins[list(movers)].tolist(), scan) for time in batch}
    deaths = {time: batch[-1] for batch in _batches(tracks.ends[list(movers)].tolist(), scan) for time in batch}
    moved: dict[float, float] = {}
    for batch in _batches((time for link in links for time in (link.begin, link.end)), blink):
        anchors = [time for time in batch if time in births or time in deaths] or [batch[len(batch) // 2]]
        moved |= {time: min((abs(anchor - time), anchor) for anchor in anchors)[1] for time in batch}
    aligned = []
    for link in links:
        pair = [link.one, link.other]
        begin = max(moved[link.begin], float(tracks.begins[pair].max()))
        end = min(moved[link.end], float(tracks.ends[pair].min()))
        aligned.append(evolve(link, begin=births.get(begin, begin), end=deaths.get(end, end)))
    return [link for link in aligned if link.begin < link.end]


def _batches(times: Iterable[float], width: float) -> list[list[float]]:
    batches: list[list[float]] = []
    for time in sorted(set(times)):
        if not batches or time - batches[-1][0] > width:
            batches.append([])
        batches[-1].append(time)
    return batches


def _constant_memberships(symbol: int, links: Sequence[Link]) -> Iterator[tuple[Phrase, list[Link]]]:
    """Each longest span over which the same movers are connected, with the links that connect them."""
    starting: dict[float, list[Link]] = defaultdict(list)
    for link in links:
        starting[link.begin].append(link)
    active: list[Link] = []
    running: dict[tuple[int, ...], tuple[float, list[Link]]] = {}
    for time in sorted({time for link in links for time in (link.begin, link.end)}):
        active = [link for link in active if link.end > time] + starting[time]
        now = {tuple(sorted(members)) for members in components((link.one, link.other) for link in active)}
        for members in sorted(running.keys() - now):
            begin, held = running.pop(members)
            yield Phrase(symbol, members, begin, time), held
        for members in now:
            fresh = starting[time] if members in running else active
            running.setdefault(members, (time, []))[1].extend(link for link in fresh if link.one in members)
