"""Telling which tracks of two files are one object.

The tolerances are those of position feeds: how far two honest reports of one object can differ.
"""

from collections import defaultdict

import numpy as np

from skygram.engine.arrays import Floats
from skygram.merging.identity import Identity, identity_of, namesakes
from skygram.merging.views import PROBES, SLACK, Sky, View

_SCATTER = 400.0
"""Metres. The median distance between two views of an object, noise included."""
_LONGEST_LAG = 120.0
_LEAST_LAG = 0.2

# The steady offset, across and in height, that is still one object. Unnamed tracks get less than a wingspan or two,
# so that a wingman stays apart; named ones get the difference between pressure and satellite heights.
_OFFSET = {Identity.UNKNOWN: (15.0, 100.0), Identity.SAME_ID: (50.0, 600.0), Identity.SAME_NAME: (_SCATTER, 1000.0)}


def clock_lag(ours: list[View], theirs: list[View]) -> float:
    """How late the second file's clock is, judged by the longest-lived aircraft that both files show."""
    aircraft = [index for index, view in enumerate(theirs) if view.track.kind == "aircraft"]
    longest = sorted(aircraft, key=lambda index: theirs[index].begin - theirs[index].end)[:12]
    lags, sky = [], Sky(ours)
    for index in longest:
        view = theirs[index]
        near = sky.passing(view, _SCATTER * view.scale + _LONGEST_LAG * view.speed)
        fits = [fit for known in near if (fit := _lag(ours[known], view))]
        lags += [min(fits)[2]] if fits else []
    if not lags:
        return 0.0
    lag = float(np.sort(lags)[len(lags) // 2])
    agreed = 2 * np.count_nonzero(np.abs(np.array(lags) - lag) < 1) > len(lags)
    return round(lag, 2) if agreed and abs(lag) >= _LEAST_LAG else 0.0


def coinciding(ours: list[View], theirs: list[View]) -> list[tuple[int, int]]:
    """The pairs of indices that are one object, best first. No track is paired with two that exist at once."""
    ranked = []
    sky = Sky(ours)
    for other, view in enumerate(theirs):
        for own in sky.passing(view, 5 * _SCATTER * view.scale).tolist():
            identity = identity_of(ours[own].track, theirs[other].track)
            if (distance := _distance(ours[own], theirs[other], identity, 0.0)) is not None:
                ranked.append((-identity, distance, own, other))
    pairs: list[tuple[int, int]] = []
    of_own: dict[int, list[View]] = defaultdict(list)
    of_other: dict[int, list[View]] = defaultdict(list)
    for *_, own, other in sorted(ranked):
        if not _at_once(theirs[other], of_own[own]) and not _at_once(ours[own], of_other[other]):
            pairs.append((own, other))
            of_own[own].append(theirs[other])
            of_other[other].append(ours[own])
    return pairs


def continuing(ours: list[View], theirs: list[View], paired: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The pairs in which the second file carries on, under the same id or name, a track that the first left off."""
    own_taken, other_taken = {own for own, _ in paired}, {other for _, other in paired}
    pairs = []
    for own, other in namesakes(ours, theirs):
        before, after = ours[own], theirs[other]
        if own in own_taken or other in other_taken or before.track.removed is not None:
            continue
        pause = after.begin - before.track.time[-1]
        reach = _SCATTER * before.scale + 2 * pause * max(before.speed, after.speed)
        if pause >= 0 and np.linalg.norm(after.places[0] - before.places[-1]) <= reach:
            pairs.append((own, other))
            own_taken.add(own)
            other_taken.add(other)
    return pairs


def diverging(ours: list[View], theirs: list[View], paired: list[tuple[int, int]]) -> list[str]:
    """The aircraft that are in both files at once and do not coincide, as when a mission is flown again.

    Ids clash by chance, so one that is shared counts only if both tracks also start at the same place and time.
    """
    fused = {other for _, other in paired}
    strays = {}
    for own, other in namesakes(ours, theirs):
        one, two = ours[own], theirs[other]
        if other in fused or two.track.kind != "aircraft" or not _at_once(one, [two]):
            continue
        apart = np.linalg.norm(one.places[0] - two.places[0])
        same_start = abs(one.begin - two.begin) < SLACK and apart < _OFFSET[Identity.UNKNOWN][0] * one.scale
        if same_start or identity_of(one.track, two.track) == Identity.SAME_NAME:
            strays[other] = two.track.name or two.track.id
    return list(strays.values())


def _at_once(view: View, others: list[View]) -> bool:
    return any(view.begin <= other.end and other.begin <= view.end for other in others)


def _probes(one: View, other: View, lag: float) -> Floats:
    """Times, on the first's clock, at which to compare: the sparser track's own, so that the denser is interpolated."""
    begin, end = max(one.begin, other.begin - lag), min(one.end, other.end - lag)
    shared = [
        times[times.searchsorted(begin) : times.searchsorted(end, "right")]
        for times in (one.track.time, other.track.time - lag)
    ]
    times = min(filter(len, shared), key=len, default=np.empty(0))
    if not len(times) and len(one.places) == len(other.places) == 1:
        return one.track.time
    return times[:: 1 + len(times) // PROBES]


def _distance(one: View, other: View, identity: Identity, lag: float) -> float | None:
    """The median distance between two views, or None if it or a steady offset shows them to be two objects."""
    if identity == Identity.DIFFERENT or not len(times := _probes(one, other, lag)):
        return None
    offsets = other.at(times + lag) - one.at(times)
    distance = float(np.median(np.linalg.norm(offsets, axis=1)))
    across, up = (one.scale * limit for limit in _OFFSET[identity])
    if distance > _SCATTER * one.scale or (distance > across and distance > across + _noise(offsets)):
        return None
    heights = np.interp(times + lag, other.track.time, other.track.position[:, 2])
    climbs = np.abs(heights - np.interp(times, one.track.time, one.track.position[:, 2]))
    return None if np.count_nonzero(climbs > up) > len(times) / 2 else distance


def _noise(offsets: Floats) -> float:
    """How much of the distance between two views is noise, which varies by the probe where a neighbour's does not."""
    low, middle, high = np.percentile(np.linalg.norm(offsets, axis=1), [25, 50, 75])
    if len(offsets) <= 8 or high - low < 0.4 * middle:
        return 0.0
    return float(np.median(np.linalg.norm(np.diff(offsets, axis=0), axis=1)))


def _lag(one: View, other: View) -> tuple[int, float, float] | None:
    """The rank, remaining distance and lag of the second view, if some lag makes the two coincide."""
    identity = identity_of(one.track, other.track)
    if identity == Identity.DIFFERENT or len(times := _probes(one, other, 0.0)) < 4:
        return None
    here, lag = one.at(times), 0.0
    if np.ptp(here, axis=0).max() < 4 * _SCATTER * one.scale:
        return None
    for width in (_LONGEST_LAG, 1.0):
        lags = lag + np.linspace(-width, width, 241)
        distances = np.linalg.norm(other.at(times + lags[:, None]) - here, axis=2)
        lag = float(lags[np.percentile(distances, 60, axis=1).argmin()])
    # Any two aircraft in trail on a straight line coincide under some lag. Only a shared turn shows one flight.
    bend = np.linalg.svd(here - here.mean(axis=0), compute_uv=False)[1] / np.sqrt(len(here))
    if identity == Identity.UNKNOWN and bend < 2 * _SCATTER * one.scale and abs(lag) >= _LEAST_LAG:
        return None
    distance = _distance(one, other, identity, lag)
    return None if distance is None else (-identity, distance, lag)
