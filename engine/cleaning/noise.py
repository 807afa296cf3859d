"""A track's noise and its outliers, both judged from the track itself.

The measure is *roughness*: the fourth divided difference of five reports, scaled so that it passes white noise
unchanged. It is blind to any cubic, and so to steady motion, however irregular the times.
"""

import numpy as np
from numba import njit

from skygram.engine.arrays import Bools, Floats, Ints
from skygram.engine.cleaning.smoothing import Points

WINDOW = 5
_MOST_WINDOWS = 2000
_QUANTILE = 0.3
"""Manoeuvres and outliers only add to the roughness, so noise is read from the calmer part of a track."""
_RAYLEIGH, _HALF_NORMAL, _UNSTEADINESS = 0.8446, 0.3853, 0.88
"""That quantile for unit noise: of the roughness in two axes and in one, and of `_unsteadiness`."""
_SIGMAS = 5.0
_CONTRAST = 4.0
"""A report is an outlier if it is `_SIGMAS` off, and its neighbours are this many times smoother without it."""
_LONGEST_BURST = 3
_SPELL = 4
"""The intervals on each side with which an interval's speed is compared."""


def horizontal_noise(time: Floats, place: Points) -> float:
    """The standard deviation of each coordinate, or NaN if there are too few reports to tell."""
    if len(time) < WINDOW:
        return np.nan
    # Tight circles with a few reports a lap look rough, and yet each bend is the last one turned by the same angle.
    # That test is the less efficient, so it prevails only where it finds far less.
    steady = _calm(_unsteadiness(time, place)) / _UNSTEADINESS
    return min(_calm(_roughnesses(time, place)) / _RAYLEIGH, 1.5 * steady)


def vertical_noise(time: Floats, height: Floats) -> float:
    """The same for heights. They are often rounded, and then agree exactly in level flight."""
    if len(time) < WINDOW:
        return 0.0
    noise = _calm(_roughnesses(time, height.astype(np.complex128))) / _HALF_NORMAL
    steps = np.abs(np.diff(height))
    level = steps == 0
    stairs = steps[1:-1][level[:-2] & ~level[1:-1] & level[2:]]
    return max(noise, float(stairs.min()) / 12**0.5) if len(stairs) > 2 else noise


@njit(cache=True)
def local_variance(time: Floats, place: Points, height: Floats, noise: float, acceleration: float) -> Floats:
    """The variance of each report, as a multiple of the track's usual one.

    Real feeds have bad spells, mostly of wrong timestamps. A swerve might be a manoeuvre, but no mover changes its
    speed back and forth by more than `acceleration` allows, so such changes measure the error round about.
    """
    count = len(time) - 1
    speed, variance = np.empty(count), np.ones(count + 1)
    for k in range(count):
        stride, rise = place[k + 1] - place[k], height[k + 1] - height[k]
        speed[k] = np.sqrt(stride.real**2 + stride.imag**2 + rise**2) / (time[k + 1] - time[k])
    for k in range(count if count > 2 * _SPELL else 0):
        interval = time[k + 1] - time[k]
        first = min(max(k - _SPELL, 0), count - 2 * _SPELL - 1)
        allowed = acceleration * interval + 3 * np.sqrt(2) * noise / interval
        error = _excess(speed[k], speed[first : first + 2 * _SPELL + 1], allowed) * interval / noise
        for j in range(max(k - _SPELL, 0), min(k + _SPELL + 2, count + 1) if error else 0):
            variance[j] += error**2 / (2 * (abs(j - k - 0.5) + 0.5) ** 2)
    return variance


@njit(cache=True)
def _excess(value: float, others: Floats, allowed: float) -> float:
    """How far a value is beyond the others, if it is too far beyond most of them, or else 0. A ramp gives 0."""
    for sign in (1.0, -1.0):
        beyond, total = 0, 0.0
        for other in others:
            if sign * (value - other) > allowed:
                beyond, total = beyond + 1, total + sign * (value - other)
        if 2 * beyond > len(others):
            return total / beyond
    return 0.0


def _calm(sizes: Floats) -> float:
    rank = int(_QUANTILE * len(sizes))
    return float(np.partition(sizes, rank)[rank])


@njit(cache=True)
def _roughnesses(time: Floats, points: Points) -> Floats:
    stride = len(time) // _MOST_WINDOWS + 1
    sizes = np.empty((len(time) - WINDOW) // stride + 1)
    window = np.empty(WINDOW, np.int64)
    for k in range(len(sizes)):
        for j in range(WINDOW):
            window[j] = k * stride + j
        sizes[k] = _roughness(time, points, window)
    return sizes


@njit(cache=True, fastmath=True)
def _roughness(time: Floats, points: Points, window: Ints) -> float:
    total, gain = 0j, 0.0
    for i in range(WINDOW):
        product = 1.0
        for j in range(WINDOW):
            if i != j:
                product *= time[window[i]] - time[window[j]]
        weight = 1 / product
        total += weight * (points[window[i]] - points[window[0]])
        gain += weight * weight
    return np.sqrt((total.real**2 + total.imag**2) / gain)


def _unsteadiness(time: Floats, place: Points) -> Floats:
    """How far each three bends in a row are from a geometric series, in metres. It is 0 on a circle, in any wind."""
    rows = np.arange(WINDOW)[:, None] + np.arange(0, len(time) - WINDOW + 1, len(time) // _MOST_WINDOWS + 1)
    times, places = time[rows], place[rows]
    intervals = times[1:] - times[:-1]
    velocity = (places[1:] - places[:-1]) / intervals
    before, bend, after = (velocity[1:] - velocity[:-1]) * intervals.mean(axis=0)
    size = np.sqrt(np.abs(before) ** 2 + 4 * np.abs(bend) ** 2 + np.abs(after) ** 2)
    return np.abs(before * after - bend * bend) / np.maximum(size, 1e-9)


@njit(cache=True)
def inliers(time: Floats, points: Points, noise: float, acceleration: float) -> Bools:
    """False for each report, or short burst of reports, that stands apart from an otherwise smooth course."""
    count = len(time)
    good = np.ones(count, np.bool_)
    around = np.empty(WINDOW + 1, np.int64)
    window = np.empty(WINDOW, np.int64)
    for turn in range(count):
        # The last report is judged first, or its neighbour would take the blame for it.
        first = (turn - 1) % count
        # At either end, a burst cannot be told from the start of a manoeuvre.
        for width in range(1, (_LONGEST_BURST if 1 < first < count - _LONGEST_BURST - 1 else 1) + 1):
            last = first + width - 1
            if not good[first] or not _neighbours(good, first, last, around):
                break
            skip = 0 if around[1] > first else 2 if around[-2] < first else 1
            for j in range(1, WINDOW):
                window[j] = around[skip + j - 1]
            window[0] = first
            apart = _roughness(time, points, window)
            if apart > _SIGMAS * noise + _swerve(time, first, acceleration):
                window[0] = last
                apart = min(apart, _roughness(time, points, window))
                rest = max(_roughness(time, points, around), _roughness(time, points, around[1:]))
                if apart > max(_SIGMAS * noise, _CONTRAST * rest):
                    good[first : last + 1] = False
            elif width == 1:
                break
    return good


@njit(cache=True)
def _swerve(time: Floats, report: int, acceleration: float) -> float:
    """The roughness that a sudden manoeuvre can give a first or last report, which has no witness beyond it."""
    if 0 < report < len(time) - 1:
        return 0.0
    interval = time[max(report, 1)] - time[max(report, 1) - 1]
    return acceleration * interval**2 / np.sqrt(70)


@njit(cache=True)
def _neighbours(good: Bools, first: int, last: int, around: Ints) -> bool:
    """Fill `around` with the good reports nearest to a burst, in time order. False if there are too few."""
    wanted = max(len(around) // 2, len(around) - (len(good) - 1 - last))
    start, found = first, 0
    while start > 0 and found < wanted:
        start -= 1
        found += good[start]
    found = 0
    for index in range(start, len(good)):
        if good[index] and not first <= index <= last:
            around[found] = index
            found += 1
            if found == len(around):
                return True
    return False
