"""Importance sampling at one node (§7.1).

A candidate is drawn from the node's own rules and goals, and weighed by the factors that it does not meet by
construction. The weights are normalised within the node. Passing their mean upward would count a tactic's clauses
twice, once in the body that was written to satisfy them, and would favour long and wordy tactics over the odds in the
tables.
"""

from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from skygram.engine.arrays import Floats
from skygram.engine.errors import InputError
from skygram.engine.generator.recipes import Demand

T = TypeVar("T")

_PATIENCE = 8
"""While nothing fits, this many times the usual number of candidates is drawn."""
_UNUSUAL = 1e-9
"""The least weight that `usually` gives, since it steers and never forbids."""


class UnmetError(InputError):
    """No candidate meets a clause."""

    def __init__(self, demand: Demand) -> None:
        factor = demand.factor
        super().__init__(
            f"no flight that the grammar describes meets `{factor.text}`",
            factor.location,
            "Loosen this clause, or give the steps goals that lead to it, within the limits of the type.",
        )


class Weight(NamedTuple):
    """From 0 to 1, with the clause to blame if it is 0."""

    value: float = 1.0
    unmet: Demand | None = None


def weigh(measurements: Iterable[tuple[Demand, Floats]]) -> Weight:
    """The product of the factors' likelihood ratios, each scaled by its best."""
    weight = 1.0
    for demand, values in measurements:
        for ratio in demand.ratios(values):
            if demand.steers_only:
                ratio = max(ratio, _UNUSUAL)
            elif ratio < 1e-4:
                return Weight(0.0, demand)
            weight *= ratio
    return Weight(weight)


class Resampler(Generic[T]):
    """Chooses among candidates, and keeps count of how well they were proposed."""

    def __init__(self, rng: np.random.Generator, candidates: int) -> None:
        self._rng, self._candidates = rng, candidates
        self.drawn = 0
        self.effective = 0.0
        """The sum over nodes of (sum of weights)^2 / (sum of squared weights)."""

    def choose(self, propose: Callable[[], tuple[T, Weight]]) -> T:
        """Accept a candidate with its weight as the chance, which is exact. If all are refused, resample them."""
        candidates: list[T] = []
        weights: list[float] = []
        failure: Demand | UnmetError | None = None
        effort = 0
        while effort < self._candidates * (1 if any(weights) else _PATIENCE):
            try:
                candidate, (weight, unmet) = propose()
            except UnmetError as error:
                # A node below has spent its own patience already.
                failure, effort = error, effort + 2 * self._candidates
                continue
            candidates.append(candidate)
            weights.append(weight)
            failure, effort = unmet or failure, effort + 1
            if weight == 1 or (weight and self._rng.random() < weight):
                self._count(weights)
                return candidate
        if not any(weights):
            assert failure is not None
            raise failure if isinstance(failure, UnmetError) else UnmetError(failure)
        self._count(weights)
        # Each of these was refused, with chance 1 - w, so its importance weight is w / (1 - w).
        odds = np.array(weights) / (1 - np.array(weights))
        return candidates[self._rng.choice(len(odds), p=odds / odds.sum())]

    def _count(self, weights: list[float]) -> None:
        top = max(weights)
        self.drawn += len(weights)
        self.effective += (sum(weights) / top) ** 2 / sum((weight / top) ** 2 for weight in weights)
