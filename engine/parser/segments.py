"""Cutting tracks into kinematically coherent segments: the leaves of every tree (§3)."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from attrs import frozen
from numba import njit

from skygram.engine.account import Segment
from skygram.engine.arrays import Bools, Floats, Ints, ranges
from skygram.engine.kinematics import Kinematic
from skygram.engine.parser.lattice import Lattice
from skygram.engine.registry import Registry
from skygram.engine.scene import Scene
from skygram.engine.spans import Spans

_LONGEST = 16
"""The most candidate cuts that one segment may span."""


@frozen(eq=False, slots=False)
class Segmentation:
    """The best run of background segments over every mover. Segment `n` is from sample `first[n]` to `last[n]`."""

    scene: Scene
    names: Sequence[str]
    first: Ints
    last: Ints
    kind: Ints
    cost: Floats
    rivals: Ints
    """Samples at which a segment was very nearly cut in two."""

    @cached_property
    def _spent(self) -> Floats:
        """The cost up to each sample, spread evenly within each segment."""
        total = np.cumsum(self.cost)
        samples, totals = np.column_stack([self.first, self.last]), np.column_stack([total - self.cost, total])
        return np.interp(np.arange(len(self.scene.tracks.time)), samples.ravel(), totals.ravel())

    def excess(self, kinematic: Kinematic, spans: Spans) -> Floats:
        """What it costs to call each span one such segment, beyond what plain movement costs there.

        A bad fit grows only as its logarithm, since a real turn with a pause in it is still a turn.
        """
        cost = kinematic.misfit(spans) + _price(self.scene, self.names) - spans.change(self._spent)
        return np.log1p(np.maximum(cost, 0.0))

    def by_mover(self) -> tuple[tuple[Segment, ...], ...]:
        tracks = self.scene.tracks
        names = [self.names[kind] for kind in self.kind.tolist()]
        segments = list(map(Segment, names, tracks.time[self.first].tolist(), tracks.time[self.last].tolist()))
        bounds = np.searchsorted(self.first, tracks.offsets).tolist()
        return tuple(tuple(segments[bounds[m] : bounds[m + 1]]) for m in range(len(tracks.movers)))


def segment(scene: Scene, registry: Registry) -> Segmentation:
    """Propose cuts generously, then keep those that the kinematics find worth their price."""
    tracks, parameters = scene.tracks, scene.parameters
    signals = np.stack(
        [
            tracks.heading / parameters["heading_scale"],
            tracks.speed / parameters["speed_scale"],
            tracks.z / parameters["height_scale"],
        ]
    )
    lattice = Lattice.of_movers(scene, _corners(signals, tracks.offsets), _LONGEST)
    names = parameters["plain_segments"]
    misfits = np.stack([registry.kinematics.named(name).misfit(lattice.spans) for name in names])
    costs = misfits.min(axis=0) + _price(scene, names)
    chosen = _cheapest_run(lattice.first, lattice.last, costs, len(lattice.samples))
    spans, kinds = lattice.spans.select(chosen), misfits[:, chosen].argmin(axis=0)
    rivals = _near_cuts(lattice, costs, np.flatnonzero(chosen), 0.7 * _price(scene, names))
    return Segmentation(scene, names, spans.first, spans.last, kinds, costs[chosen], rivals)


def _near_cuts(lattice: Lattice, costs: Floats, chosen: Ints, margin: float) -> Ints:
    """The best cut within each chosen span, where the two halves cost less than `margin` more than the whole."""
    inner = lattice.last[chosen] - lattice.first[chosen] - 1
    whole, cut = np.repeat(chosen, inner), ranges(lattice.first[chosen] + 1, inner)
    halves = costs[lattice.row(lattice.first[whole], cut)] + costs[lattice.row(cut, lattice.last[whole])]
    order = np.lexsort((halves, whole))
    best = order[np.diff(whole[order], prepend=-1) != 0]
    return lattice.samples[cut[best[halves[best] < costs[whole[best]] + margin]]]


def _price(scene: Scene, names: Sequence[str]) -> float:
    return scene.parameters["segment_cost"] + math.log(len(names))


@njit(cache=True)
def _corners(signals: Floats, offsets: Ints) -> Bools:
    """Douglas-Peucker: the samples between which every signal lies within 1 of a line."""
    corner = np.zeros(signals.shape[1], np.bool_)
    for mover in range(len(offsets) - 1):
        first, end = offsets[mover], offsets[mover + 1] - 1
        corner[first] = corner[end] = True
        pending = [end]
        while pending:
            last, worst, furthest = pending[-1], -1, 1.0
            for signal in range(len(signals)):
                slope = (signals[signal, last] - signals[signal, first]) / (last - first)
                for at in range(first + 1, last):
                    error = abs(signals[signal, at] - signals[signal, first] - slope * (at - first))
                    # Laps repeat the same error. Favouring the middle keeps a long orbit from being quadratic.
                    error *= 1 + 0.2 * min(at - first, last - at) / (last - first)
                    if error > furthest:
                        worst, furthest = at, error
            if worst < 0:
                first = pending.pop()
            else:
                corner[worst] = True
                pending.append(worst)
    return corner


@njit(cache=True)
def _cheapest_run(first: Ints, last: Ints, costs: Floats, cuts: int) -> Bools:
    """Which spans, sorted by their first cut, cover every lane most cheaply."""
    best, via = np.zeros(cuts), np.full(cuts, -1)
    for span in range(len(costs)):
        cost = best[first[span]] + costs[span]
        if via[last[span]] < 0 or cost < best[last[span]]:
            best[last[span]], via[last[span]] = cost, span
    chosen = np.zeros(len(costs), np.bool_)
    cut = cuts - 1
    while cut > 0:
        if via[cut] < 0:
            cut -= 1
        else:
            chosen[via[cut]] = True
            cut = first[via[cut]]
    return chosen
