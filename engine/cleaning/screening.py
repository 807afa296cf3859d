"""From raw reports to fragments: stale and wild reports go, stays are filled in, and jumps and long gaps cut."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from attrs import evolve, frozen

from skygram.engine.arrays import Bools, Floats, Ints, ranges
from skygram.engine.cleaning.fragments import Fragment, Piece
from skygram.engine.cleaning.noise import WINDOW, horizontal_noise, inliers
from skygram.engine.cleaning.scales import Scales
from skygram.engine.cleaning.smoothing import Points
from skygram.engine.plane import Plane
from skygram.engine.recording import Recording, Track

_PRIOR_WINDOWS = 4
_ENOUGH_REPORTS = 30
"""A track with fewer reports borrows the noise of the others, with the weight of `_PRIOR_WINDOWS` of its own."""


@frozen(eq=False)
class _Fixes:
    """The reports of a track that bring a new position, at most about one for each step of the clock."""

    track: Track
    time: Floats
    place: Points
    until: Floats
    """How long the recording vouches for each position, by repeating it or by not withdrawing it."""
    noise: float
    period: float

    def select(self, which: Bools) -> "_Fixes":
        if which.all():
            return self
        return evolve(self, time=self.time[which], place=self.place[which], until=self.until[which])


def screen(recording: Recording, plane: Plane, scales: Scales) -> list[Fragment]:
    """The fragments of every aircraft's track."""
    end = max([recording.end, *(track.removed for track in recording.tracks if track.removed is not None)])
    aircraft = [track for track in recording.tracks if track.kind == "aircraft"]
    all_fixes = [_fixes(track, plane, scales, end if recording.persistent else None) for track in aircraft]
    known = [fixes.noise for fixes in all_fixes if len(fixes.time) >= _ENOUGH_REPORTS]
    usual_noise = float(np.median(known)) if known else np.nan
    fragments, duration = [], 0.0
    for fixes in all_fixes:
        fixes = evolve(fixes, noise=max(_pooled(fixes, usual_noise), scales.least_noise))
        for fragment in _fragments(_trusted(fixes, plane, scales), plane, scales):
            fragments.append(fragment)
            duration += fragment.end - fragment.begin
        scales.check_duration(duration)
    return fragments


def _fixes(track: Track, plane: Plane, scales: Scales, persists_to: float | None) -> _Fixes:
    first, second = track.position[:, 0], track.position[:, 1]
    moved = np.flatnonzero(np.append(True, (first[1:] != first[:-1]) | (second[1:] != second[:-1])))
    kept = _thinned(track.time[moved], scales.clock_step)
    rows = moved[kept]
    time = track.time[rows]
    x, y = plane.project(first[rows], second[rows])
    place = x + 1j * y
    intervals = np.sort(time[1:] - time[:-1])
    period = max(float(intervals[(len(intervals) - 1) // 2]), scales.clock_step) if len(rows) > 1 else scales.clock_step
    if persists_to is None:
        until = track.time[np.append(rows[1:], len(track.time)) - 1]
    else:
        until = np.append(time[1:], persists_to if track.removed is None else track.removed)
    return _Fixes(track, time, place, until, horizontal_noise(time, place), period)


def _thinned(time: Floats, step: float) -> Ints:
    """The first report of each step of the clock, and the last of all."""
    # Off the ticks, so that rounding cannot put two reports that are a step apart into one bin.
    bins = np.floor(time / step + 0.26)
    keep = np.ones(len(time), bool)
    keep[1:-1] = bins[1:-1] != bins[:-2]
    return np.flatnonzero(keep)


def _pooled(fixes: _Fixes, usual: float) -> float:
    if np.isnan(fixes.noise):
        return float(np.nan_to_num(usual))
    if np.isnan(usual) or len(fixes.time) >= _ENOUGH_REPORTS:
        return fixes.noise
    share = _PRIOR_WINDOWS / (_PRIOR_WINDOWS + len(fixes.time) / WINDOW)
    return share * usual + (1 - share) * fixes.noise


def _trusted(fixes: _Fixes, plane: Plane, scales: Scales) -> _Fixes:
    """Drop the outliers, and then what is left of any brief excursion between jumps."""
    fixes = fixes.select(inliers(fixes.time, fixes.place, fixes.noise, scales.top_acceleration))
    if len(fixes.time) > WINDOW and fixes.time[0] < fixes.until[0] < fixes.time[1]:
        # A track that opens on a stale position gives no hint of how old it is.
        moves = abs(fixes.place[1] - fixes.place[0]) > scales.stopping_speed * (fixes.time[1] - fixes.time[0])
        fixes = fixes.select(np.arange(len(fixes.time)) >= moves)
    jumps = _jumps(fixes.time, fixes.place, fixes, plane, scales)
    if not jumps.any():
        return fixes
    leg = np.append(0, np.cumsum(jumps))
    sizes = np.bincount(leg)
    return fixes.select(sizes[leg] >= min(WINDOW, sizes.max()))


def _jumps(time: Floats, place: Points, fixes: _Fixes, plane: Plane, scales: Scales) -> Bools:
    """For each step between reports, whether nothing could have moved so far."""
    scale = plane.scale(place.real, place.imag)
    reach = scales.top_speed * np.maximum(time[1:] - time[:-1], fixes.period) * np.minimum(scale[1:], scale[:-1])
    return np.abs(place[1:] - place[:-1]) > reach + 8 * fixes.noise


def _with_stays(fixes: _Fixes, scales: Scales) -> tuple[Floats, Points, float]:
    """Times, places and their period, with a position repeated for as long as the mover truly stood there.

    A position that froze while the mover went on is merely stale: the next one is far away.
    """
    time, place, period = fixes.time, fixes.place, fixes.period
    held = fixes.until - time
    spacing = min(period, scales.smoothing_time)
    if held.max() < 2 * spacing and len(time) > 1:
        return time, place, period
    speed = np.abs(place[1:] - place[:-1]) / (time[1:] - time[:-1])
    stopped = not len(speed) or np.median(speed[-WINDOW:]) < scales.stopping_speed
    stands = np.append(speed < scales.standing_speed, stopped)
    held = np.where(stands, np.minimum(held, np.append(time[1:] - time[:-1] - spacing, np.inf)), 0).clip(0)
    scales.check_duration(float(held.sum()))
    repeats = np.rint(held / spacing).astype(np.int64)
    rows = np.repeat(np.arange(len(time)), repeats + 1)
    delay = ranges(np.zeros_like(repeats), repeats + 1) * (held / np.maximum(repeats, 1))[rows]
    return time[rows] + delay, place[rows], spacing if stands.all() else period


def _fragments(fixes: _Fixes, plane: Plane, scales: Scales) -> Iterator[Fragment]:
    track = fixes.track
    time, place, period = _with_stays(fixes, scales)
    # A track that reports seldom is allowed to miss a report or two.
    longest_gap = min(max(scales.longest_gap, 3.5 * period), 10 * scales.longest_gap)
    cuts = np.flatnonzero((time[1:] - time[:-1] > longest_gap) | _jumps(time, place, fixes, plane, scales)) + 1
    known = np.flatnonzero(np.isfinite(track.position[:, 2]))
    known = known[_thinned(track.time[known], scales.clock_step)]
    height_time, height = track.time[known], track.position[known, 2]
    for first, stop in pairwise([0, *cuts.tolist(), len(time)]):
        if stop - first > 1:
            begin, end = float(time[first]), float(time[stop - 1])
            earliest, after = int(height_time.searchsorted(begin)), int(height_time.searchsorted(end, "right"))
            # With no height of its own, a fragment keeps the last one reported.
            during = slice(max(min(earliest, after - 1), 0), after)
            yield Fragment(
                pieces=(Piece(track, begin, end),),
                time=time[first:stop],
                place=place[first:stop],
                seen=np.ones(stop - first, bool),
                height_time=height_time[during],
                height=height[during],
                noise=fixes.noise,
                period=period,
                scales=scales,
            )
