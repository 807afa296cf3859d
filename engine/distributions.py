"""The distributions that a grammar can name. Each one both draws and scores."""

import math
from abc import ABC, abstractmethod

import numpy as np
from attrs import frozen

from skygram.engine.arrays import Floats

__all__ = ["Distribution", "Either", "Exactly", "Exponential", "Interval", "LogNormal", "Normal"]


class Distribution(ABC):
    """A density over one quantity, normaliser included."""

    @abstractmethod
    def draw(self, rng: np.random.Generator) -> float: ...

    @abstractmethod
    def log_density(self, x: Floats) -> Floats: ...

    @abstractmethod
    def below(self, x: float) -> float:
        """The probability of a value under `x`."""


@frozen
class Normal(Distribution):
    mean: float
    deviation: float

    def draw(self, rng: np.random.Generator) -> float:
        return rng.normal(self.mean, self.deviation)

    def log_density(self, x: Floats) -> Floats:
        z = (x - self.mean) / self.deviation
        return -0.5 * z * z - math.log(self.deviation * math.sqrt(math.tau))

    def below(self, x: float) -> float:
        return 0.5 * math.erfc((self.mean - x) / (self.deviation * math.sqrt(2)))


@frozen
class Exactly(Normal):
    """A value that is flown as written, and recognised to within `deviation`."""

    deviation: float = 0.0
    """In a factor, the compiler replaces 0 with the feature's tolerance."""

    def draw(self, rng: np.random.Generator) -> float:
        return self.mean


@frozen
class LogNormal(Distribution):
    """Two values in three lie between `median / factor` and `median * factor`."""

    median: float
    factor: float

    @property
    def _logarithm(self) -> Normal:
        return Normal(math.log(self.median), math.log(self.factor))

    def draw(self, rng: np.random.Generator) -> float:
        return math.exp(self._logarithm.draw(rng))

    def log_density(self, x: Floats) -> Floats:
        logarithm = np.log(np.maximum(x, self.median * 1e-9))
        return self._logarithm.log_density(logarithm) - logarithm

    def below(self, x: float) -> float:
        return self._logarithm.below(math.log(x)) if x > 0 else 0.0


@frozen
class Exponential(Distribution):
    mean: float

    def draw(self, rng: np.random.Generator) -> float:
        return rng.exponential(self.mean)

    def log_density(self, x: Floats) -> Floats:
        return np.where(x < 0, -np.inf, -x / self.mean - math.log(self.mean))

    def below(self, x: float) -> float:
        return -math.expm1(-max(x, 0.0) / self.mean)


@frozen
class Interval(Distribution):
    """Uniform between two bounds. In a factor, one bound may be infinite: that is a comparison."""

    low: float
    high: float

    def draw(self, rng: np.random.Generator) -> float:
        return rng.uniform(self.low, self.high)

    def log_density(self, x: Floats) -> Floats:
        return np.where((x >= self.low) & (x <= self.high), -math.log(self.high - self.low), -np.inf)

    def below(self, x: float) -> float:
        return min(max((x - self.low) / (self.high - self.low), 0.0), 1.0)


@frozen
class Either(Distribution):
    """An even mixture."""

    options: tuple[Distribution, ...]

    def draw(self, rng: np.random.Generator) -> float:
        return self.options[rng.integers(len(self.options))].draw(rng)

    def log_density(self, x: Floats) -> Floats:
        total: Floats = np.logaddexp.reduce([option.log_density(x) for option in self.options])
        return total - math.log(len(self.options))

    def below(self, x: float) -> float:
        return sum(option.below(x) for option in self.options) / len(self.options)
