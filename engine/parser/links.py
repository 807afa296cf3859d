"""Which pairs of movers keep company, and when: the combinatory context K(T) of a group (§8.2)."""

from typing import Any

import numpy as np
from attrs import frozen
from numba import njit

from skygram.engine.arrays import Floats, Ints, ranges
from skygram.engine.expressions import Call, Name, evaluate
from skygram.engine.model import Model
from skygram.engine.parser.settings import linking
from skygram.engine.spans import Pairs

_LOOK = 8
"""Neighbours are sought at one instant in this many, and then followed at each."""


@frozen
class Link:
    """A span over which two movers are better explained together than apart."""

    one: int
    other: int
    begin: float
    end: float
    gain: float
    """The nats that its factors save, less the price of making it."""


def find_links(model: Model, group: int) -> list[Link]:
    """Price each instant of each pair of neighbours by the group's `link` factors, and keep the spans that pay."""
    tracks, (reach, step, price, lapse, _) = model.scene.tracks, linking(model.tables, group)
    stride = max(round(step / tracks.step), 1)
    pairs, offsets = neighbours(model, reach, stride, lapse)
    if not len(pairs.one):
        return []
    # A member may be out of position for a while: however far out, it takes a whole `lapse` to break the link.
    costs = np.minimum(link_costs(model, group, pairs, stride * tracks.step), price * stride * tracks.step / lapse)
    first, last, gains = _paying_runs(costs, offsets, price)
    one, other = tracks.owner[pairs.one[first]], tracks.owner[pairs.other[first]]
    earliest = np.maximum(tracks.begins[one], tracks.begins[other])
    latest = np.minimum(tracks.ends[one], tracks.ends[other])
    begin, end = tracks.time[pairs.one[first]], tracks.time[pairs.one[last]]
    # A track is least certain at its ends, and a pair is more likely to have been together there than to change then.
    near = max(lapse / 8, stride * tracks.step)
    begin, end = np.where(begin - earliest < near, earliest, begin), np.where(latest - end < near, latest, end)
    return list(map(Link, *(column.tolist() for column in (one, other, begin, end, gains))))


def link_costs(model: Model, group: int, pairs: Pairs, duration: float) -> Floats:
    """The cost of each pair being linked for `duration` about its instant."""
    measured: dict[Call, Floats] = {}

    def resolve(term: Call | Name) -> Any:
        if isinstance(term, Name):
            return term.name
        if term not in measured:
            arguments = [evaluate(argument, resolve) for argument in term.arguments]
            measured[term] = model.registry.functions["link"][term.function].call(pairs, *arguments)
        return measured[term]

    cost = np.zeros(len(pairs.one))
    for factor in model.tables.symbols[group].links:
        cost += factor.cost(np.asarray(evaluate(factor.subject, resolve), float), duration)
    return cost


def neighbours(model: Model, reach: float, stride: int, lapse: float) -> tuple[Pairs, Ints]:
    """Every pair over each run of instants at which it is within reach, lapses aside, and where each run starts."""
    tracks, look = model.scene.tracks, stride * _LOOK
    ticks = np.rint((tracks.time - tracks.time.min()) / tracks.step).astype(np.int64)
    one, other = _within(model, np.flatnonzero(ticks % look == 0), ticks // look, reach)
    order = np.lexsort((one, tracks.owner[other], tracks.owner[one]))
    one, other = one[order], other[order]
    longest_gap = max(8 * look, lapse / tracks.step)
    same = (np.diff(tracks.owner[one]) == 0) & (np.diff(tracks.owner[other]) == 0) & (np.diff(one) <= longest_gap)
    heads, tails = (
        np.flatnonzero(np.append(True, ~same)[: len(one)]),
        np.flatnonzero(np.append(~same, True)[: len(one)]),
    )
    # Each run is widened by one look, as far as both tracks go.
    before = np.minimum.reduce([s[heads] - tracks.offsets[tracks.owner[s[heads]]] for s in (one, other)])
    after = np.minimum.reduce([tracks.offsets[tracks.owner[s[tails]] + 1] - 1 - s[tails] for s in (one, other)])
    before, after = np.minimum(before, look) // stride, np.minimum(after, look) // stride
    counts = before + (one[tails] - one[heads]) // stride + after + 1
    along = ranges(-before, counts) * stride
    pairs = Pairs(
        model.scene, np.repeat(one[heads], counts) + along, np.repeat(other[heads], counts) + along, model.company
    )
    return pairs, np.cumsum(np.append(0, counts))


def _within(model: Model, samples: Ints, instants: Ints, reach: float) -> tuple[Ints, Ints]:
    """The pairs of these samples that are within reach at one instant, the lower first."""
    tracks = model.scene.tracks
    if len(tracks.movers) < 2:
        return samples[:0], samples[:0]
    from scipy.spatial import KDTree

    points = np.column_stack([tracks.x[samples], tracks.y[samples], instants[samples] * 4.0 * reach])
    found = KDTree(points).query_pairs(reach * float(tracks.scale.max()), output_type="ndarray")
    one, other = samples[found[:, 0]], samples[found[:, 1]]
    together = instants[one] == instants[other]
    return one[together], other[together]


@njit(cache=True)
def _paying_runs(costs: Floats, offsets: Ints, price: float) -> tuple[Ints, Ints, Floats]:
    """The disjoint runs that save most, when each has this price: their first and last indices, and their gains."""
    first, last, gains = np.empty(len(costs), np.int64), np.empty(len(costs), np.int64), np.empty(len(costs))
    count = 0
    for pair in range(len(offsets) - 1):
        start = peak_at = offsets[pair]
        saved = peak = 0.0
        for at in range(offsets[pair], offsets[pair + 1] + 1):
            saved -= costs[at] if at < offsets[pair + 1] else np.inf
            if saved > peak:
                peak, peak_at = saved, at
            # A run is over once it has lost all that it saved, or more than a new run would cost.
            if saved <= 0 or peak - saved > price:
                if peak > price:
                    first[count], last[count], gains[count] = start, peak_at, peak - price
                    count += 1
                start, saved, peak = at + 1, 0.0, 0.0
    return first[:count], last[:count], gains[:count]
