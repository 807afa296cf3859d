"""Estimates that start from what the grammar says, and move as far as the observations warrant."""

import math
from collections.abc import Sequence

import numpy as np

from skygram.engine.arrays import Floats
from skygram.engine.distributions import Distribution, Exactly, Exponential, Interval, LogNormal, Normal

PRIOR = 2.0
"""A distribution in the grammar counts as this many observations."""
_OUTLYING = 5.0
"""A value this many deviations from the median is a slip. The deviation is never taken under half the written one."""
_DEVIATIONS_PER_MAD = 1.4826


def fit_weights(counts: Sequence[int], written: Sequence[float]) -> list[float]:
    """The posterior mean, scaled to the sum of the written weights. These count as one observation each."""
    total, prior = sum(written), len(written)
    pairs = zip(counts, written, strict=True)
    return [(total * count + prior * weight) / (sum(counts) + prior) for count, weight in pairs]


def can_fit(model: Distribution | None) -> bool:
    """A bare value says what is meant rather than what happens, and a mixture has no one set of figures."""
    return isinstance(model, Normal | LogNormal | Exponential | Interval) and not isinstance(model, Exactly)


def fit_distribution(values: Floats, written: Distribution) -> Distribution:
    """A distribution of the written family."""
    match written:
        case Normal():
            return _normal(values, written)
        case LogNormal(median, factor):
            logarithm = _normal(np.log(values[values > 0]), Normal(math.log(median), math.log(factor)))
            return LogNormal(math.exp(logarithm.mean), math.exp(logarithm.deviation))
        case Exponential(mean):
            return Exponential(_blend(mean, values[values >= 0]))
        case Interval():
            return _interval(values, written)
    return written


def _blend(written: float, values: Floats) -> float:
    return float(PRIOR * written + values.sum()) / (PRIOR + len(values))


def _without_slips(values: Floats, deviation: float) -> Floats:
    if not len(values):
        return values
    distance = np.abs(values - np.median(values))
    return values[distance <= _OUTLYING * max(_DEVIATIONS_PER_MAD * float(np.median(distance)), deviation / 2)]


def _normal(values: Floats, written: Normal) -> Normal:
    values = _without_slips(values, written.deviation)
    mean = _blend(written.mean, values)
    return Normal(mean, math.sqrt(_blend(written.deviation**2, (values - mean) ** 2)))


def _interval(values: Floats, written: Interval) -> Interval:
    """The ends lie one mean gap beyond the extremes. Blending them with the written ends never cuts off a value."""
    values = _without_slips(values, (written.high - written.low) / math.sqrt(12))
    least, most = float(values.min()), float(values.max())
    gap, trust = (most - least) / max(len(values) - 1, 1), len(values) / (len(values) + PRIOR)
    low = min(trust * (least - gap) + (1 - trust) * written.low, least)
    high = max(trust * (most + gap) + (1 - trust) * written.high, most)
    return Interval(max(low, 0.0) if min(least, written.low) >= 0 else low, high)
