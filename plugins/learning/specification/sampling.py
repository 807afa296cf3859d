"""The posterior where it is too large to enumerate, by sequential Monte Carlo.

Labels make the likelihood a field of cliffs, on which a lone Markov chain stays wherever it first lands. So several
independent populations of chains start from the prior, and the likelihood is brought in by degrees, with resampling
(Del Moral, Doucet and Jasra, 2006). Whether the populations agree is the check on convergence.
"""

import numpy as np

from skygram.engine.api import Bools, Floats, Ints
from skygram.plugins.learning.specification import moves
from skygram.plugins.learning.specification.enumeration import Formulas, distinct
from skygram.plugins.learning.specification.model import Evidence, Half
from skygram.plugins.learning.specification.orders import precedence

POPULATIONS = 4
GROWTH = (1, 4, 16)
"""How much larger than asked the populations are, in each attempt until they agree."""
TOLERANCE = 0.02
"""The standard error of a clause's probability, at or under which they agree."""
SURVIVAL = 0.7
"""The effective share of a population that outlives one rise of the likelihood's power."""
DRAWS = 100
"""How many times the chains are read at the end."""


def sample_formulas(evidence: Evidence, rng: np.random.Generator) -> tuple[Formulas, float]:
    """The posterior, and the largest standard error of a clause's probability."""
    for growth in GROWTH:
        chains = _Chains(evidence, growth * evidence.settings.chains, rng)
        chains.anneal()
        formulas, error = _estimate(evidence, *chains.read())
        if error <= TOLERANCE:
            break
    return formulas, error


class _Chains:
    """The populations, end to end. Each targets the prior times the likelihood raised to `power`."""

    def __init__(self, evidence: Evidence, size: int, rng: np.random.Generator) -> None:
        self.evidence, self.size, self.rng = evidence, size, rng
        count = POPULATIONS * size
        self.power, self.turn = 0.0, 0
        self._place(
            rng.random((count, evidence.threats + evidence.steps)) < evidence.settings.inclusion,
            evidence.order_prior.draw(count, rng),
        )

    def anneal(self) -> None:
        while self.power < 1:
            rise = self._longest_rise()
            self.power += rise
            self._resample(self._weights(rise))
            self._advance(self.evidence.threats + 2 * self.evidence.steps)

    def read(self) -> tuple[Bools, Ints]:
        """Draws of both halves, population by population."""
        included, parents = [], []
        for _ in range(DRAWS):
            self._advance(3)
            included.append(self.included.copy())
            parents.append(self.parents.copy())
        return np.concatenate(np.stack(included, axis=1)), np.concatenate(np.stack(parents, axis=1))

    def _place(self, included: Bools, parents: Ints) -> None:
        self.included, self.parents = included, parents
        self.unary, self.order = self.evidence.unary_half(included), self.evidence.order_half(parents)
        self.log_likelihood = self.evidence.log_likelihood(self.unary, self.order)

    def _weights(self, rise: float) -> Floats:
        log_likelihood = self.log_likelihood.reshape(POPULATIONS, self.size)
        weights = np.exp(rise * (log_likelihood - log_likelihood.max(axis=1, keepdims=True)))
        return weights / weights.sum(axis=1, keepdims=True)

    def _longest_rise(self) -> float:
        rise = 1 - self.power
        while np.mean(1 / (self._weights(rise) ** 2).sum(axis=1)) < SURVIVAL * self.size:
            rise *= 0.8
        return rise

    def _resample(self, weights: Floats) -> None:
        """Systematically, and within each population, so that they stay independent."""
        marks = (np.arange(self.size) + self.rng.random((POPULATIONS, 1))) / self.size + np.arange(POPULATIONS)[:, None]
        chosen = np.searchsorted(weights.cumsum()[:-1], marks.ravel())
        self._place(self.included[chosen], self.parents[chosen])

    def _advance(self, sweeps: int) -> None:
        """Metropolis steps, on one half of each formula and then on the other."""
        for _ in range(sweeps):
            self.turn += 1
            included = moves.reselect(self.included, self.turn, self.rng)
            unary = self.evidence.unary_half(included)
            _adopt(self._accept(unary, self.order), included, unary, self.included, self.unary)
            if self.evidence.steps > 1:
                parents = moves.rearrange(self.parents, self.turn, self.rng)
                order = self.evidence.order_half(parents)
                _adopt(self._accept(self.unary, order), parents, order, self.parents, self.order)

    def _accept(self, unary: Half, order: Half) -> Bools:
        log_likelihood = self.evidence.log_likelihood(unary, order)
        gain = unary.log_prior + order.log_prior - self.unary.log_prior - self.order.log_prior
        gain += self.power * (log_likelihood - self.log_likelihood)
        accepted = gain > -self.rng.exponential(size=len(gain))
        np.copyto(self.log_likelihood, log_likelihood, where=accepted)
        return accepted


def _adopt(accepted: Bools, proposal: Bools | Ints, summary: Half, state: Bools | Ints, half: Half) -> None:
    np.copyto(state, proposal, where=accepted[:, None])
    for old, new in zip(half, summary, strict=True):
        np.copyto(np.asarray(old), np.asarray(new), where=accepted)


def _estimate(evidence: Evidence, included: Bools, parents: Ints) -> tuple[Formulas, float]:
    """Pool the draws into distinct formulas, and measure how far the populations disagree."""
    first, formula = distinct(included, parents)
    included, parents = included[first], parents[first]
    visits = np.stack([np.bincount(draws, minlength=len(first)) for draws in np.split(formula, POPULATIONS)])
    frequency = visits / visits.sum(axis=1, keepdims=True)

    clauses = np.column_stack([included, precedence(parents).reshape(len(first), -1)])
    marginals = np.einsum("pf,fc->pc", frequency, clauses)
    error = float(marginals.std(axis=0, ddof=1).max() / np.sqrt(POPULATIONS))

    unary, order = evidence.unary_half(included), evidence.order_half(parents)
    log_weight = evidence.log_likelihood(unary, order) + unary.log_prior + order.log_prior
    return Formulas(included, parents, _sharpen(frequency, log_weight)), error


def _sharpen(frequency: Floats, log_weight: Floats) -> Floats:
    """Share the visits of the best formulas among them by their exact weights, which removes their sampling noise.

    That is sound only as far down the ranking as few formulas were missed. The visits to those that just one
    population found show how much was missed (Good, 1953). The rest keep their frequencies.
    """
    ranking = np.argsort(-log_weight, kind="stable")
    weight = np.exp(log_weight[ranking] - log_weight.max())
    rare = (frequency[:, ranking] > 0).sum(axis=0) == 1
    probability = frequency.mean(axis=0)
    visits = probability[ranking]
    covered = np.flatnonzero(np.cumsum(visits * rare) <= TOLERANCE * np.cumsum(visits))
    if len(covered):
        head = slice(covered[-1] + 1)
        probability[ranking[head]] = probability[ranking[head]].sum() * weight[head] / weight[head].sum()
    return probability
