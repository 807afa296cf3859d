"""One mover with two tracks (a ghost), and two movers with one track (a merge)."""

from collections import defaultdict
from collections.abc import Iterator, Set

import numpy as np
from attrs import evolve

from skygram.engine.arrays import Floats
from skygram.engine.cleaning.assignment import assign, chains
from skygram.engine.cleaning.fragments import Fragment, joined
from skygram.engine.cleaning.scales import Scales


def ghosts(fragments: list[Fragment], scales: Scales) -> dict[int, int]:
    """Each fragment that was born on another and never left it, with that host, in order of birth."""
    reach = 2 * scales.ghost_spread * np.array([fragment.noise for fragment in fragments])
    passing = sorted(_passing(fragments, 0, reach), key=lambda pair: fragments[pair[0]].begin) if reach.any() else []
    return {ghost: host for ghost, host in passing if _is_ghost(fragments[ghost], fragments[host], scales)}


def fuse_ghosts(fragments: list[Fragment], scales: Scales) -> list[Fragment]:
    original = list(range(len(fragments)))
    for ghost, host in ghosts(fragments, scales).items():
        original[ghost] = original[host]
    families = defaultdict(list)
    for index, fragment in enumerate(fragments):
        families[original[index]].append(fragment)
    return [joined(sorted(family, key=lambda fragment: fragment.begin)) for family in families.values()]


def _is_ghost(ghost: Fragment, host: Fragment, scales: Scales) -> bool:
    # Two tracks that appear together are two movers, however close.
    if ghost.begin < host.begin + 3 * host.period or not ghost.may_be(host):
        return False
    time = ghost.time[ghost.time <= host.end]
    apart = np.abs(ghost.course.at(time)[0] - host.course.at(time)[0])
    above = np.nan_to_num(ghost.heights(time) - host.heights(time))
    height_noise = max(ghost.height_noise, host.height_noise)
    noise = max(ghost.noise, host.noise)
    # Over a long time the errors average out, and an offset that persists is a wingman's.
    spread = scales.ghost_spread if time[-1] - time[0] <= scales.longest_gap else scales.ghost_spread / 2
    return _rms(apart) < spread * noise and _rms(above) < spread * height_noise


def _rms(values: Floats) -> float:
    return float(np.sqrt(np.mean(values**2)))


def bridge_merges(fragments: list[Fragment], finished: Set[str], scales: Scales) -> list[Fragment]:
    """Join a fragment that vanishes into another's track to the one that later emerges from it."""
    if not scales.longest_merge:
        return fragments
    reach = np.full(len(fragments), scales.merge_distance)
    emerging = defaultdict(list)
    for later, host in _passing(fragments, 0, reach):
        emerging[host].append(later)
    offers: dict[tuple[int, int], tuple[float, int]] = {}
    for earlier, host in _passing(fragments, -1, reach) if emerging else ():
        if fragments[earlier].pieces[-1].track.id not in finished:
            for later in emerging[host]:
                gain = _merge_gain(fragments[earlier], fragments[host], fragments[later], scales)
                offers[earlier, later] = max(offers.get((earlier, later), (0.0, host)), (gain, host))
    if not offers:
        return fragments
    ends, beginnings = np.array(list(offers)).T
    links = assign(ends, beginnings, np.array([gain for gain, _ in offers.values()]))

    def with_bridges(string: list[int]) -> Iterator[Fragment]:
        for index in string:
            yield fragments[index]
            if (later := links.get(index)) is not None:
                yield _bridge(fragments[index], fragments[offers[index, later][1]], fragments[later])

    return [joined(list(with_bridges(string))) for string in chains(len(fragments), links)]


def _merge_gain(earlier: Fragment, host: Fragment, later: Fragment, scales: Scales) -> float:
    """Positive if the link is possible, and greater for a shorter wait and a steadier offset from the host."""
    wait = later.begin - earlier.end
    if not 0 < wait <= scales.longest_merge or not earlier.may_be(later):
        return 0.0
    # Only a sensor that cannot name what it sees confuses two movers.
    if earlier.labels.get("name") or later.labels.get("name"):
        return 0.0
    _, offset, above = _offsets(earlier, host, later)
    if np.abs(above).max() > scales.merge_distance:
        return 0.0
    shift = np.hypot(np.abs(offset[1] - offset[0]), above[1] - above[0])
    return float(np.exp(-wait / scales.longest_merge - shift / scales.merge_distance))


def _offsets(earlier: Fragment, host: Fragment, later: Fragment) -> tuple[Floats, np.ndarray, Floats]:
    """The times of vanishing and emerging, and the hidden mover's place and height from the host at each."""
    time = np.array([earlier.end, later.begin])
    place = np.array([earlier.course.state[-1, 0], later.course.state[0, 0]])
    height = np.append(earlier.heights(time[:1]), later.heights(time[1:]))
    return time, place - host.course.at(time)[0], np.nan_to_num(height - host.heights(time))


def _bridge(earlier: Fragment, host: Fragment, later: Fragment) -> Fragment:
    """Made-up reports that keep station on the host."""
    tips, offset, above = _offsets(earlier, host, later)
    time = np.linspace(tips[0], tips[1], int((tips[1] - tips[0]) / earlier.period) + 2)[1:-1]
    height = host.heights(time) + np.interp(time, tips, above)
    known = np.isfinite(height)
    place = host.course.at(time)[0] + np.interp(time, tips, offset)
    unseen = np.zeros(len(time), bool)
    return evolve(
        earlier, pieces=(), time=time, place=place, seen=unseen, height_time=time[known], height=height[known]
    )


def _passing(fragments: list[Fragment], tip: int, reach: Floats) -> Iterator[tuple[int, int]]:
    """Each (fragment, host) in which the fragment's first or last report lies within its reach of the host."""
    time = np.array([fragment.time[tip] for fragment in fragments])
    order = np.argsort(time, kind="stable")
    time, reach = time[order], reach[order]
    place = np.array([fragment.place[tip] for fragment in fragments])[order]
    for index, host in enumerate(fragments):
        during = slice(time.searchsorted(host.begin, "right"), time.searchsorted(host.end))
        if during.start < during.stop:
            near = np.abs(host.course.at(time[during])[0] - place[during]) < reach[during]
            yield from ((other, index) for other in order[during][near].tolist())
