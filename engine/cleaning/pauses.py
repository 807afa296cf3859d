"""Joining a track that slows to a stop to the one that sets off from the same spot.

A radar takes whatever is slow for clutter, so it loses a helicopter for as long as that hovers or stands.
"""

from collections.abc import Set

import numpy as np
from attrs import evolve

from skygram.engine.arrays import ranges
from skygram.engine.cleaning.assignment import assign, chains
from skygram.engine.cleaning.fragments import Fragment, joined
from skygram.engine.cleaning.scales import Scales


def bridge_pauses(fragments: list[Fragment], finished: Set[str], scales: Scales) -> list[Fragment]:
    """The nearest pairs are joined. Nothing continues a track whose id is in `finished`."""
    stops = [i for i, f in enumerate(fragments) if _is_slow(f, -1, scales) and f.pieces[-1].track.id not in finished]
    starts = [i for i, f in enumerate(fragments) if _is_slow(f, 0, scales)]
    if not (stops and starts and scales.longest_pause):
        return fragments
    starts.sort(key=lambda index: fragments[index].begin)
    begins, ends = np.array([fragments[i].begin for i in starts]), np.array([fragments[i].end for i in stops])
    first = np.searchsorted(begins, ends, "right")
    counts = np.searchsorted(begins, ends + scales.longest_pause, "right") - first
    earlier, later = np.repeat(stops, counts), np.array(starts)[ranges(first, counts)]
    gain = np.array([_nearness(fragments[i], fragments[j], scales) for i, j in zip(earlier, later, strict=True)])
    strings = chains(len(fragments), assign(earlier, later, gain))
    return [joined(_with_pauses([fragments[index] for index in string])) for string in strings]


def _is_slow(fragment: Fragment, tip: int, scales: Scales) -> bool:
    return bool(abs(fragment.course.state[tip, 1]) < scales.pause_speed)


def _nearness(stop: Fragment, start: Fragment, scales: Scales) -> float:
    """1 at the same spot, and 0 or less where they cannot be one mover."""
    distance = abs(start.course.state[0, 0] - stop.course.state[-1, 0])
    return float(1 - distance / scales.pause_distance) if stop.may_be(start) else 0.0


def _with_pauses(string: list[Fragment]) -> list[Fragment]:
    """Reports are made up for each pause, or the course would coast on through it."""
    filled = string[:1]
    for start in string[1:]:
        stop = filled[-1]
        time = np.arange(stop.end, start.begin, stop.period)[1:]
        spot = (stop.course.state[-1, 0] + start.course.state[0, 0]) / 2
        pause = evolve(stop, pieces=(), time=time, place=np.full(len(time), spot), seen=np.zeros(len(time), bool))
        filled += [pause, start]
    return filled
