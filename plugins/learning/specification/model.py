"""The prior and the likelihood: the one weighing of formulas that enumeration and sampling share."""

from math import log
from typing import Annotated, Literal, NamedTuple, TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray

from skygram.engine.api import Bools, Floats, Ints
from skygram.plugins.learning.specification.orders import Family, OrderPrior, generations

Bits: TypeAlias = NDArray[np.uint64]
Chance: TypeAlias = Annotated[float, msgspec.Meta(gt=0, lt=1)]

LN2 = log(2)
EVERY_TRACE = ~np.uint64(0)
LEAST_STRICTNESS = 0.2
MISLABEL_PRIOR = (0.01, 20.0)
"""A beta distribution: most sets of labels hold no slip, but a set that holds one may well hold several."""


class Settings(msgspec.Struct, frozen=True):
    """The choice of model and method. The manual explains each."""

    prior: Family = "chains"
    likelihood: Literal["demonstrations", "verdicts", "complexity", "independent"] = "demonstrations"
    inclusion: Chance = 0.1
    cut: Chance = 0.5
    mislabel: Annotated[float, msgspec.Meta(gt=0, lt=0.5)] | None = None
    method: Literal["auto", "exact", "sample"] = "auto"
    chains: Annotated[int, msgspec.Meta(ge=2, le=4096)] = 128

    @property
    def published(self) -> bool:
        """Whether the likelihood is one of the authors' two."""
        return self.likelihood in ("complexity", "independent")


class Half(NamedTuple):
    """What weighing needs of half of each of many formulas: its never and eventually clauses, or its order."""

    satisfied: Bits
    """A bit for each trace, in words along the first axis."""
    clauses: Ints
    information: Floats
    """Minus the log of the chance that an aimless execution satisfies it."""
    log_prior: Floats


class Evidence:
    """Labelled traces, as bits, under one choice of prior and likelihood."""

    def __init__(self, truth: Bools, acceptable: Bools, threats: int, steps: int, settings: Settings) -> None:
        self.threats, self.steps, self.settings = threats, steps, settings
        self.order_prior = OrderPrior(settings.prior, steps, settings.cut)
        self.acceptable = int(acceptable.sum())
        self.unacceptable = len(acceptable) - self.acceptable
        self._mislabelling = _mislabelling(len(acceptable), settings.mislabel)
        bits = _pack(truth)
        self.words = len(bits)
        self._verdicts = _pack(np.column_stack([acceptable, ~acceptable]))
        self._unary = bits[:, : threats + steps]
        # The extra row stands for the ancestor beyond a root, which asks nothing.
        self._pairs = np.column_stack([bits[:, threats + steps :], np.full((self.words, steps), EVERY_TRACE)])

    def unary_half(self, included: Bools) -> Half:
        """`included` has a column for each threat and then for each step."""
        satisfied = np.bitwise_and.reduce(np.where(included, self._unary[:, None], EVERY_TRACE), axis=2)
        clauses = included.sum(axis=1)
        chance = self.settings.inclusion
        log_prior = clauses * log(chance) + (included.shape[1] - clauses) * log(1 - chance)
        return Half(satisfied, clauses, clauses * LN2, log_prior)

    def order_half(self, parents: Ints) -> Half:
        count, n = parents.shape
        satisfied = np.full((self.words, count, n), EVERY_TRACE)
        descendants = np.zeros(count * (n + 1), dtype=np.int64)
        rows = np.arange(count)[:, None] * (n + 1)
        for ancestors in generations(parents):
            satisfied &= self._pairs.take(ancestors * n + np.arange(n), axis=1)
            descendants += np.bincount((rows + ancestors).ravel(), minlength=len(descendants))
        sizes = descendants.reshape(count, n + 1)[:, :n] + 1
        # By the hook length formula, one permutation in prod(sizes) respects a forest.
        information = np.log(sizes.prod(axis=1, dtype=float))
        log_prior = self.order_prior.log_probability(parents, sizes)
        return Half(np.bitwise_and.reduce(satisfied, axis=2), sizes.sum(axis=1) - n, information, log_prior)

    def log_likelihood(self, unary: Half, order: Half) -> Floats:
        """Of the formulas that join the two halves, which broadcast against each other."""
        passed = np.zeros(np.broadcast_shapes(unary.clauses.shape, order.clauses.shape), dtype=np.int64)
        let_through = np.zeros_like(passed)
        for left, right, (good, bad) in zip(unary.satisfied, order.satisfied, self._verdicts, strict=True):
            passed += np.bitwise_count(left & good & right)
            let_through += np.bitwise_count(left & bad & right)
        mismatches = self.acceptable - passed + let_through
        if self.settings.likelihood == "verdicts":
            return self._mislabelling[mismatches]
        if self.settings.likelihood == "demonstrations":
            # With no failures, only regularity can speak for a clause. Failures say which clauses matter.
            strictness = max(LEAST_STRICTNESS, 1 / (1 + 2 * self.unacceptable))
            return passed * strictness * (unary.information + order.information) + self._mislabelling[mismatches]
        penalty = -4 * LN2 * (self.threats + self.steps * (self.steps + 1) / 2) * mismatches
        if self.settings.likelihood == "independent":
            return penalty
        clauses = unary.clauses + order.clauses
        rejection = -np.log1p(-(0.5 ** np.maximum(clauses, 1)))
        return penalty + passed * clauses * LN2 + (self.unacceptable - let_through) * rejection


def _mislabelling(labels: int, rate: float | None) -> Floats:
    """The log odds that a given k of the labels are wrong, against none, for each k.

    An unknown rate is integrated out under `MISLABEL_PRIOR`, so the first wrong label costs far more than the next.
    """
    wrong = np.arange(labels)
    alpha, beta = MISLABEL_PRIOR
    odds = np.full(labels, rate / (1 - rate)) if rate else (alpha + wrong) / (beta + labels - 1 - wrong)
    return np.concatenate([[0], np.log(odds).cumsum()])


def _pack(table: Bools) -> Bits:
    """Each column as 64-bit words, which run down the first axis."""
    padded = np.pad(table.T, ((0, 0), (0, -len(table) % 64)))
    return np.ascontiguousarray(np.packbits(padded, axis=1)).view(np.uint64).T
