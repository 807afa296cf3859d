"""The exact posterior, by weighing every formula."""

from typing import NamedTuple

import numpy as np

from skygram.engine.api import Bools, Floats, Ints
from skygram.plugins.learning.specification.model import Evidence, Half
from skygram.plugins.learning.specification.orders import every_forest

ORDERS = {
    "chain": (1, 1, 2, 6, 24, 120, 720),
    "chains": (1, 1, 3, 13, 73, 501, 4051),
    "forest": (1, 1, 3, 16, 125, 1296, 16807),
}
"""How many orders each family has, by the number of steps."""
MOST_FORMULAS = 10_000_000
NEGLIGIBLE = 1e-15
"""Formulas this much less probable than the best are dropped. Together they hold under 1e-8."""


class Formulas(NamedTuple):
    """Distinct formulas, as their two halves, with their probabilities."""

    included: Bools
    parents: Ints
    probability: Floats


def distinct(included: Bools, parents: Ints) -> tuple[Ints, Ints]:
    """A row that holds each distinct formula, and which of those formulas each row holds."""
    rows = np.ascontiguousarray(np.column_stack([np.packbits(included, axis=1), parents.astype(np.uint8)]))
    _, first, formula = np.unique(rows.view(f"V{rows.shape[1]}").ravel(), return_index=True, return_inverse=True)
    return first, formula


def feasible(evidence: Evidence) -> bool:
    orders = ORDERS[evidence.settings.prior]
    if evidence.steps >= len(orders):
        return False
    subsets = 2 ** (evidence.threats + evidence.steps)
    # A subset is stored clause by clause and word by word, which outweighs a handful of orders.
    return subsets * max(orders[evidence.steps], evidence.threats * evidence.words) <= MOST_FORMULAS


def enumerate_formulas(evidence: Evidence) -> Formulas:
    width = evidence.threats + evidence.steps
    subsets = (np.arange(2**width)[:, None] >> np.arange(width) & 1).astype(bool)
    unary = Half._make(column[..., None] for column in map(np.asarray, evidence.unary_half(subsets)))

    forests = every_forest(evidence.steps)
    order = evidence.order_half(forests)
    possible = np.isfinite(order.log_prior)
    order = Half._make(column[..., possible] for column in map(np.asarray, order))

    log_weight = evidence.log_likelihood(unary, order) + unary.log_prior + order.log_prior
    log_weight -= log_weight.max()
    subset, forest = np.nonzero(log_weight > np.log(NEGLIGIBLE))
    weight = np.exp(log_weight[subset, forest])
    return Formulas(subsets[subset], forests[possible][forest], weight / weight.sum())
