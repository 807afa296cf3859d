"""Orders of steps, and their three priors.

Every order is a forest in which a step comes before its descendants, and a chain is a tree that never branches.
A batch of forests over n steps is an array of parents with n columns, in which the value n marks a root.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import lgamma, log
from typing import Literal, TypeAlias

import numpy as np

from skygram.engine.api import Bools, Floats, Ints

Family: TypeAlias = Literal["chain", "chains", "forest"]
Shape: TypeAlias = tuple[int, ...]
"""The sizes of some sibling trees, in rising order."""

NEW_TREE_WEIGHT = 5


def generations(parents: Ints) -> Iterator[Ints]:
    """Each step's parent, then its grandparent and so on, with n beyond the root. The forests hold no cycle."""
    count, n = parents.shape
    above = np.column_stack([parents, np.full(count, n)]).ravel()
    rows = np.arange(count)[:, None] * (n + 1)
    ancestors = parents
    while (ancestors < n).any():
        yield ancestors
        ancestors = above.take(rows + ancestors)


def acyclic(parents: Ints) -> Bools:
    count, n = parents.shape
    above = np.column_stack([parents, np.full(count, n)])
    rows = np.arange(count)[:, None] * (n + 1)
    for _ in range(n.bit_length()):
        above = above.take(rows + above)
    return np.asarray((above == n).all(axis=1))


def every_forest(n: int) -> Ints:
    parents = np.indices((n + 1,) * n).reshape(n, (n + 1) ** n).T
    return parents[acyclic(parents)]


def precedence(parents: Ints) -> Bools:
    """For each forest, the square that says whether one step (the row) is an ancestor of another."""
    count, n = parents.shape
    before = np.zeros((count, n + 1, n), dtype=bool)
    for ancestors in generations(parents):
        before[np.arange(count)[:, None], ancestors, np.arange(n)] = True
    return before[:, :n]


class OrderPrior:
    """The probability of each order under one of the authors' three ways to draw one from a uniform permutation.

    - `chain`: the permutation itself.
    - `chains`: the permutation, cut at each gap with probability `cut`.
    - `forest`: each step in turn enters a tree with weight size + 1, and meets the same choice among that tree's
      branches, or starts a tree with weight 5.

    Each is a product over the groups of siblings, of a term that depends on the group's shape alone.
    """

    def __init__(self, family: Family, n: int, cut: float) -> None:
        self.family, self.n = family, n
        self.cut = 0.0 if family == "chain" else cut
        if family == "forest":
            # A shape's code counts its trees of each size in mixed radix, so that it is a sum over the trees.
            self._digit = np.cumprod([1, 1, *(n // size + 1 for size in range(1, n))])
            terms = sorted((self._digit[list(shape)].sum(), term) for shape, term in _sibling_terms(n))
            self._codes, self._terms = map(np.array, zip(*terms, strict=True))
        else:
            self._terms = np.array([self._chains_term(count) for count in range(n + 1)])

    def log_probability(self, parents: Ints, sizes: Ints) -> Floats:
        """`sizes` counts each step with its descendants. An order outside the family gets minus infinity."""
        count, n = parents.shape
        slots = (np.arange(count)[:, None] * (n + 1) + parents).ravel()
        if self.family == "forest":
            codes = np.zeros(count * (n + 1), dtype=np.int64)
            np.add.at(codes, slots, self._digit[sizes].ravel())
            return self._terms[np.searchsorted(self._codes, codes)].reshape(count, n + 1).sum(axis=1)
        children = np.bincount(slots, minlength=count * (n + 1)).reshape(count, n + 1)
        return np.where((children[:, :n] > 1).any(axis=1), -np.inf, self._terms[children[:, n]])

    def draw(self, count: int, rng: np.random.Generator) -> Ints:
        n, rows = self.n, np.arange(count)[:, None]
        if self.family == "forest":
            earlier = _grow_forests(count, n, rng)
        else:
            earlier = np.where(rng.random((count, n)) < self.cut, n, (np.arange(n) - 1) % (n + 1))
        steps = np.column_stack([rng.random((count, n)).argsort(axis=1), np.full(count, n)])
        parents = np.empty((count, n), dtype=np.int64)
        parents[rows, steps[:, :n]] = steps[rows, earlier]
        return parents

    def _chains_term(self, count: int) -> float:
        """A set of `count` chains comes from each of the count! permutations that lay them end to end."""
        if count == 0:
            return 0.0
        cuts = self.cut ** (count - 1) * (1 - self.cut) ** (self.n - count)
        return lgamma(count + 1) - lgamma(self.n + 1) + log(cuts) if cuts else -np.inf


def _sibling_terms(n: int) -> Iterator[tuple[Shape, float]]:
    """For each shape of up to n steps, the log probability of one way to share them among trees and root those."""
    shapes: dict[Shape, float] = {(): 1.0}
    for total in range(n + 1):
        grown: dict[Shape, float] = defaultdict(float)
        for shape, probability in shapes.items():
            ways = lgamma(total + 1) - sum(lgamma(size) for size in shape)
            ways -= sum(lgamma(repeats + 1) for repeats in Counter(shape).values())
            yield shape, log(probability) - ways
            unit = probability / (total + len(shape) + NEW_TREE_WEIGHT)
            grown[1, *shape] += unit * NEW_TREE_WEIGHT
            for index, size in enumerate(shape):
                grown[tuple(sorted((*shape[:index], size + 1, *shape[index + 1 :])))] += unit * (size + 1)
        shapes = grown


def _grow_forests(count: int, n: int, rng: np.random.Generator) -> Ints:
    """Insert steps 0 to n - 1 in turn."""
    parents = np.full((count, n), n)
    sizes = np.ones((count, n))
    for step in range(1, n):
        sinking = np.arange(count)
        while len(sinking):
            siblings = parents[sinking, :step] == parents[sinking, step, None]
            weights = np.column_stack([siblings * (sizes[sinking, :step] + 1), np.full(len(sinking), NEW_TREE_WEIGHT)])
            choice = (weights / rng.exponential(size=weights.shape)).argmax(axis=1)
            sinking, entered = sinking[choice < step], choice[choice < step]
            parents[sinking, step] = entered
            sizes[sinking, entered] += 1
    return parents
