"""Stitching a track that ends to the one that continues it under a new id.

A link's gain is the log likelihood ratio of "the same mover, which flew on through the gap" against "a newcomer,
anywhere that it could have come from", plus the log odds that a track of this recording is continued at all.
"""

from collections.abc import Set

import numpy as np
from attrs import astuple, frozen

from skygram.engine.arrays import Floats, Ints, ranges, wrap_angle
from skygram.engine.cleaning.assignment import assign, chains
from skygram.engine.cleaning.fragments import Fragment, joined
from skygram.engine.cleaning.overlaps import ghosts
from skygram.engine.cleaning.scales import Scales
from skygram.engine.cleaning.smoothing import Points

_EFFORTS = np.array([0.02, 0.2, 1.0, 4.0])[:, None]
_EFFORT_SHARES = np.array([0.4, 0.2, 0.3, 0.1])[:, None]
"""In a gap, a mover holds its course, drifts, manoeuvres as usual or manoeuvres hard."""
_ELBOW_ROOM = 3.0
"""Newcomers are taken to appear once in each `stitch_gap`, within this many times the distance flown in it."""
_SURE_GAIN = 5.0
"""Nats, for a link to count as clear."""
_GHOST_GAIN = 10.0
"""Nats by which "a ghost" explains a fragment better than "a newcomer"."""
_MOST_RIVALS = 1000
"""Only this many of the fragments that begin after an end are weighed for it, which bounds the memory."""


@frozen(eq=False)
class _Tips:
    """The state of each fragment at its beginning, or of each at its end."""

    time: Floats
    place: Points
    velocity: Points
    turn_rate: Floats
    """Anticlockwise."""
    height: Floats
    noise: Floats
    speed_noise: Floats
    height_noise: Floats

    @classmethod
    def of(cls, fragments: list[Fragment], tip: int) -> "_Tips":
        time = np.array([fragment.time[tip] for fragment in fragments])
        place, velocity, acceleration = np.array([fragment.course.state[tip] for fragment in fragments]).T
        noise = np.array([fragment.noise for fragment in fragments])
        baseline = np.array([min(4 * f.period, f.end - f.begin) / 2 for f in fragments])
        return cls(
            time=time,
            place=place,
            velocity=velocity,
            turn_rate=(acceleration * velocity.conj()).imag / np.maximum(np.abs(velocity) ** 2, 1e-9),
            height=np.array([fragment.heights(fragment.time[[tip]])[0] for fragment in fragments]),
            noise=noise,
            speed_noise=noise / baseline,
            height_noise=np.array([fragment.height_noise for fragment in fragments]),
        )

    def select(self, which: Ints) -> "_Tips":
        return _Tips(*(column[which] for column in astuple(self, recurse=False)))


def stitch(fragments: list[Fragment], finished: Set[str], scales: Scales) -> list[Fragment]:
    """Join the fragments that continue one another. Nothing continues a track whose id is in `finished`."""
    earlier, later = _candidates(fragments, finished, scales)
    if not len(earlier):
        return fragments
    tips = _Tips.of(fragments, -1).select(earlier), _Tips.of(fragments, 0).select(later)
    gain = np.log(np.maximum(_course_ratio(*tips, scales) * _height_ratio(*tips, scales), 1e-300))
    for index in np.flatnonzero(gain > -_SURE_GAIN):
        if not fragments[earlier[index]].may_be(fragments[later[index]]):
            gain[index] = -np.inf
    # What looks like a ghost needs no link to explain it. It may still be a close wingman, if the link is good.
    suspects = [
        ghost for ghost, host in ghosts(fragments, scales).items() if fragments[ghost].end <= fragments[host].end
    ]
    gain -= _GHOST_GAIN * (np.isin(earlier, suspects) | np.isin(later, suspects))
    gain += _log_odds_of_a_break(fragments, len(assign(earlier, later, gain - _SURE_GAIN)), scales)
    strings = chains(len(fragments), assign(earlier, later, gain))
    return [joined(run) for string in strings for run in _agreeing([fragments[index] for index in string])]


def _candidates(fragments: list[Fragment], finished: Set[str], scales: Scales) -> tuple[Ints, Ints]:
    """Each pair in which one fragment begins soon after the other ends, and within its reach."""
    begins = np.array([fragment.begin for fragment in fragments])
    ends = np.array([fragment.end for fragment in fragments])
    order = np.argsort(begins, kind="stable")
    first = np.searchsorted(begins[order], ends, "right")
    counts = np.searchsorted(begins[order], ends + scales.stitch_gap, "right") - first
    counts = np.minimum(counts, _MOST_RIVALS)
    counts[[fragment.pieces[-1].track.id in finished for fragment in fragments]] = 0
    earlier, later = np.repeat(np.arange(len(fragments)), counts), order[ranges(first, counts)]
    births, deaths = np.array([fragment.place[[0, -1]] for fragment in fragments]).T
    slack = 8 * np.array([fragment.noise for fragment in fragments])
    reach = scales.top_speed * (begins[later] - ends[earlier]) + slack[earlier]
    near = np.abs(births[later] - deaths[earlier]) < reach
    return earlier[near], later[near]


def _course_ratio(ends: _Tips, beginnings: _Tips, scales: Scales) -> Floats:
    """The likelihood ratio of each beginning's place and velocity, if the mover flew an arc from the end."""
    gap = beginnings.time - ends.time
    before, after = ends.velocity, beginnings.velocity
    speed = (np.abs(before) + np.abs(after)) / 2
    # The turn rates on either side say which way round it went.
    expected_turn = (ends.turn_rate + beginnings.turn_rate) / 2 * gap
    turn = expected_turn + wrap_angle(np.angle(after * before.conj()) - expected_turn)
    chord = speed * gap * np.sinc(turn / (2 * np.pi)) * np.exp(1j * (np.angle(before) + turn / 2))

    noise = ends.noise**2 + beginnings.noise**2
    speed_noise = ends.speed_noise**2 + beginnings.speed_noise**2
    swerve = _EFFORTS * scales.usual_acceleration * gap
    # A turn may come early or late in the gap. A change of speed takes much more effort than one of course.
    wander = np.minimum(swerve, speed) ** 2 / 64 + (speed * np.minimum(np.abs(turn), np.pi)) ** 2 / 36
    fit = _density(np.abs(beginnings.place - ends.place - chord), noise + (speed_noise / 4 + wander) * gap**2, axes=2)
    fit *= _density(speed * turn, speed_noise + swerve**2, axes=1)
    fit *= _density(np.abs(after) - np.abs(before), speed_noise + swerve**2 / 25, axes=1)
    spread = speed + scales.stopping_speed
    newcomer = 1 / (np.pi * (_ELBOW_ROOM * spread * scales.stitch_gap) ** 2) / (np.pi * spread**2)
    return (_EFFORT_SHARES * fit).sum(axis=0) / newcomer


def _height_ratio(ends: _Tips, beginnings: _Tips, scales: Scales) -> Floats:
    """The same for its height: 1 where either has none."""
    # Smoothing about halves the variance at a tip.
    noise = (ends.height_noise**2 + beginnings.height_noise**2) / 2
    climb = _EFFORTS * scales.usual_climb * (beginnings.time - ends.time)
    fit = _density(beginnings.height - ends.height, noise + climb**2, axes=1)
    newcomer = 1 / (2 * _ELBOW_ROOM * scales.usual_climb * scales.stitch_gap)
    return np.nan_to_num((_EFFORT_SHARES * fit).sum(axis=0) / newcomer, nan=1.0)


def _density(distance: Floats, variance: Floats, axes: int) -> Floats:
    return np.exp(-(distance**2) / (2 * variance)) / (2 * np.pi * variance) ** (axes / 2)


def _log_odds_of_a_break(fragments: list[Fragment], sure_links: int, scales: Scales) -> float:
    """Where few of many ends have a clear continuation, ids last, and those few are coincidences."""
    horizon = max(fragment.end for fragment in fragments) - scales.stitch_gap
    unlinked = max(sum(fragment.end < horizon for fragment in fragments) - sure_links, 0)
    odds = np.log((sure_links + 1) / (unlinked + 1))
    return float(min(odds, _SURE_GAIN) if odds > 0 else 2 * odds)


def _agreeing(string: list[Fragment]) -> list[list[Fragment]]:
    """Cut a string where an unlabelled fragment would otherwise join two that disagree."""
    runs: list[list[Fragment]] = [[]]
    for fragment in string:
        if fragment.labels and not all(fragment.may_be(other) for other in runs[-1]):
            runs.append([])
        runs[-1].append(fragment)
    return runs
