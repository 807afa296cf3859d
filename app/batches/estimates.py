"""Rates and means with their 95% confidence intervals."""

import math
from statistics import NormalDist

import polars as pl
from attrs import frozen

_Z = NormalDist().inv_cdf(0.975)


@frozen
class Estimate:
    value: float
    low: float
    high: float
    count: int

    def as_rate(self) -> str:
        return f"{self.value:.0%} ({self.low:.0%} to {self.high:.0%})"

    def as_mean(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


def rate(flags: pl.Series) -> Estimate | None:
    """The share of true values, with Wilson's interval, which holds up at 0 and at 1. Nulls are not counted."""
    count = flags.count()
    if not count:
        return None
    share, spread = float(flags.sum()) / count, _Z**2 / count
    middle = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return Estimate(share, max(middle - half, 0.0), min(middle + half, 1.0), count)


def mean(values: pl.Series) -> Estimate | None:
    """The mean of values between 0 and 1, with Student's interval."""
    from scipy.special import stdtrit

    numbers = values.drop_nulls().to_numpy()
    if not len(numbers):
        return None
    count, middle = len(numbers), float(numbers.mean())
    half = float(stdtrit(count - 1, 0.975) * numbers.std(ddof=1)) / math.sqrt(count) if count > 1 else 1.0
    return Estimate(middle, max(middle - half, 0.0), min(middle + half, 1.0), count)
