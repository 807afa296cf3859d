"""The true segments, activities and groups of an account."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from skygram.engine.account import Phrase, Segment
from skygram.engine.arrays import runs
from skygram.engine.generator.course import Spell
from skygram.engine.generator.sampling import Samples


def segments_of(spells: Iterable[Spell], samples: Samples, step: float) -> tuple[Segment, ...]:
    """End to end on the clock, with like neighbours made one."""
    begin, last = float(samples.time[0]), float(samples.time[-1])
    pieces = [
        (kinematic, min(step * round(min(end, spell.end) / step), last))
        for spell in spells
        for kinematic, end in spell.course.pieces
        if end > spell.begin
    ]
    segments: list[Segment] = []
    for kinematic, end in pieces:
        if end > begin:
            merged = segments and segments[-1].kinematic == kinematic
            segments.append(Segment(kinematic, segments.pop().begin if merged else begin, end))
            begin = end
    final = segments.pop() if segments else Segment(pieces[-1][0], begin, last)
    return (*segments, Segment(final.kinematic, final.begin, last))


def activities_of(
    mover: int, spells: Iterable[Spell], samples: Samples, step: float, background: int | None
) -> tuple[Phrase, ...]:
    """The activities that were flown, and the background one between them."""
    if background is None:
        return ()
    time, last = float(samples.time[0]), float(samples.time[-1])
    phrases = []
    for spell in spells:
        for node, until in spell.course.activities:
            begin = max(step * round(max(node.begin, spell.begin) / step), time)
            end = min(step * round(max(min(until, spell.end), 0.0) / step), last)
            if end > begin and (flown := node.phrase(lambda *_: (mover,), begin, end + step)):
                if begin > time:
                    phrases.append(Phrase(background, (mover,), time, begin))
                phrases.append(Phrase(node.symbol, (mover,), begin, end, flown.rule, flown.children))
                time = end
    if last > time:
        phrases.append(Phrase(background, (mover,), time, last))
    return tuple(phrases)


def company(
    spells: Iterable[Spell], samples: Samples, lead: Samples | None, near: float
) -> Iterator[tuple[float, float]]:
    """When a wingman is with its team: in its slot, and while it is close by on its way in and out."""
    time = samples.time
    in_slot = np.zeros(len(time), bool)
    for spell in spells:
        in_slot |= (time >= spell.begin) & (time <= spell.end) & (spell.offset is not None)
    close = in_slot
    if lead is not None and not in_slot.all():
        close = in_slot | (np.abs(samples.at - np.interp(time, lead.time, lead.at)) < near)
    for first, after in zip(*runs(close), strict=True):
        if in_slot[first:after].any():
            yield float(time[first]), float(time[after - 1])


def groups_of(symbol: int, presences: Sequence[tuple[int, float, float]], step: float) -> Iterator[Phrase]:
    """A phrase for each span in which the same two or more movers are present.

    Those that come, or go, within two samples of each other do so together.
    """
    begins = _merged(sorted(begin for _, begin, _ in presences), 2 * step)
    ends = _merged(sorted((end for _, _, end in presences), reverse=True), 2 * step)
    for begin, end in pairwise(sorted({*begins.values(), *ends.values()})):
        movers = tuple(mover for mover, first, last in presences if begins[first] <= begin and end <= ends[last])
        if len(movers) > 1:
            yield Phrase(symbol, movers, begin, end)


def _merged(times: Iterable[float], width: float) -> dict[float, float]:
    """Each time, moved to the first of its run."""
    moved, first = {}, math.inf
    for time in times:
        moved[time] = first = first if abs(time - first) <= width else time
    return moved
