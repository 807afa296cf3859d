"""Linking the ends of fragments to the beginnings of others, one to one."""

import numpy as np

from skygram.engine.arrays import Floats, Ints


def assign(earlier: Ints, later: Ints, gain: Floats) -> dict[int, int]:
    """Of the candidate links, those with the greatest total gain that use no end and no beginning twice."""
    worthwhile = gain > 0
    earlier, later, gain = earlier[worthwhile], later[worthwhile], gain[worthwhile]
    links: dict[int, int] = {}
    # A link that outweighs its best rival at each end together is in every best assignment. That mostly settles all.
    while (sure := gain > _best_rival(earlier, gain) + _best_rival(later, gain)).any():
        links.update(zip(earlier[sure].tolist(), later[sure].tolist(), strict=True))
        free = ~np.isin(earlier, earlier[sure]) & ~np.isin(later, later[sure])
        earlier, later, gain = earlier[free], later[free], gain[free]
    return links | _contested(earlier, later, gain) if len(gain) else links


def _best_rival(owner: Ints, gain: Floats) -> Floats:
    """For each link, the greatest gain among the others with the same owner, or 0."""
    order = np.lexsort((-gain, owner))
    ranked, owners = gain[order], owner[order]
    best = np.searchsorted(owners, owners)
    runner_up = np.where(np.diff(owners, append=-1) == 0, np.roll(ranked, -1), 0.0)
    rival = np.empty_like(gain)
    rival[order] = np.where(best == np.arange(len(gain)), runner_up, ranked[best])
    return rival


def _contested(earlier: Ints, later: Ints, gain: Floats) -> dict[int, int]:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    ends, row = np.unique(earlier, return_inverse=True)
    beginnings, column = np.unique(later, return_inverse=True)
    # Each end has a column of its own that stands for no link. Whole weights keep the solver from cycling.
    alone = np.arange(len(ends))
    weights = np.append(1 + np.ceil(gain * 1000), np.ones(len(ends)))
    graph = csr_array((weights, (np.append(row, alone), np.append(column, len(beginnings) + alone))))
    matched = zip(*min_weight_full_bipartite_matching(graph, maximize=True), strict=True)
    return {int(ends[i]): int(beginnings[j]) for i, j in matched if j < len(beginnings)}


def chains(count: int, links: dict[int, int]) -> list[list[int]]:
    """The numbers below `count`, strung together by their links."""
    followers = set(links.values())
    strings = [[first] for first in range(count) if first not in followers]
    for string in strings:
        while string[-1] in links:
            string.append(links[string[-1]])
    return strings
