"""The activity layer: each mover's history as a run of the grammar's `start` category."""

import math
from collections.abc import Sequence

import numpy as np
from attrs import evolve, frozen

from skygram.engine.account import Phrase
from skygram.engine.arrays import Bools, Ints, ranges
from skygram.engine.model import Model
from skygram.engine.parser.automaton import Automaton
from skygram.engine.parser.cover import Cover, Coverer
from skygram.engine.parser.lattice import Lattice
from skygram.engine.spans import Spans

NEAR_MISS = 3.0
"""An activity that lost by fewer nats than this is kept as a rival reading."""


@frozen(eq=False)
class Activity:
    """A stage, and what it costs beyond the usual activity over the same time."""

    phrase: Phrase
    cost: float


@frozen(eq=False)
class Activities:
    found: Sequence[Sequence[Activity]]
    """For each mover, end to end."""
    rivals: Sequence[Activity]
    """Near misses, each within a stretch of the usual activity."""


def parse_activities(model: Model, beam: float, cuts: Bools | None = None) -> Activities:
    tables, scene = model.tables, model.scene
    if tables.activity is None:
        return Activities([() for _ in scene.tracks.movers], ())
    cuts = propose_cuts(model) if cuts is None else cuts
    lattice = Lattice.of_movers(scene, cuts, int(scene.parameters["longest_stage"]))
    coverer, automaton = Coverer(model, lattice, beam), Automaton(model, tables.activity, run=True)
    lanes = range(len(lattice.teams))
    best, favoured = coverer.cover(automaton, lanes), coverer.cover(automaton, lanes, NEAR_MISS)
    found = [_activities(model, cover) for cover in best]
    rivals = [
        rival
        for cover, rival_cover, activities in zip(best, favoured, found, strict=True)
        if not rival_cover.same_as(cover)
        for rival in _activities(model, rival_cover)
        if _is_rival(model, rival, activities)
    ]
    return Activities(found, rivals)


def propose_cuts(model: Model) -> Bools:
    """The segments' ends and rivals, each sixth of a long turn, and wherever a track comes round to one of those."""
    scene, segments = model.scene, model.segmentation
    is_cut = np.zeros(len(scene.tracks.time), bool)
    is_cut[segments.first] = is_cut[segments.last] = is_cut[segments.rivals] = True
    is_cut[_sixths(model)] = True
    if model.company is not None:
        is_cut[1:] |= np.diff(model.company >= 0)
    samples = np.flatnonzero(is_cut)
    for direction in (1, -1):
        returns = Spans(scene, samples, samples).passes(direction)
        laps, returns = np.abs(returns - samples)[returns >= 0], returns[returns >= 0]
        # A lap that comes round to within a moment of a cut can end there.
        known = np.flatnonzero(is_cut)
        after = np.searchsorted(known, returns).clip(1, len(known) - 1)
        nearest = np.minimum(known[after] - returns, returns - known[after - 1])
        is_cut[returns[nearest > 0.015 * laps]] = True
    return is_cut


def _sixths(model: Model) -> Ints:
    """Cuts about every sixth of a circle along each turn that is more than a reversal."""
    segments, heading = model.segmentation, model.scene.tracks.heading
    sixths = np.abs(heading[segments.last] - heading[segments.first]) / (math.pi / 3)
    pieces = np.where(sixths > 3.4, np.ceil(sixths), 1).astype(np.int64)
    owner = np.repeat(np.arange(len(pieces)), pieces - 1)
    share = ranges(np.ones_like(pieces), pieces - 1) / pieces[owner]
    return segments.first[owner] + np.rint(share * (segments.last - segments.first)[owner]).astype(np.int64)


def _usual_cost(model: Model) -> float:
    return min(rule.cost for rule in model.tables.rules_of[model.tables.activity or 0])


def _activities(model: Model, cover: Cover) -> list[Activity]:
    """Each phrase of the start category stands for its one child, the tactic."""
    usual = _usual_cost(model)
    stages = (phrase.children[0] if len(phrase.children) == 1 else phrase for phrase in cover.phrases)
    return [Activity(stage, cost - usual) for stage, cost in zip(stages, cover.costs, strict=False)]


def _is_rival(model: Model, rival: Activity, best: Sequence[Activity]) -> bool:
    span = rival.phrase
    overlapped = [a.phrase for a in best if a.phrase.begin < span.end and span.begin < a.phrase.end]
    return not is_usual(model, span) and len(overlapped) == 1 and is_usual(model, overlapped[0])


def is_usual(model: Model, phrase: Phrase) -> bool:
    """Whether the phrase is the likeliest activity, which stands for nothing in particular."""
    return model.tables.symbols[phrase.symbol].name in model.tables.activity_names[:1]


def usual(model: Model, like: Phrase) -> Phrase:
    """The usual activity, for the same movers and time."""
    rule = min(model.tables.rules_of[model.tables.activity or 0], key=lambda rule: rule.cost)
    return evolve(like, symbol=rule.children[0], rule=None, children=(), confidence=1.0)
