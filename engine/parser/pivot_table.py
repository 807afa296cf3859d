"""The pivot table algorithm (§8.1 and §8.2), for sequences and for sets.

A tree is a row of integers: its key (symbol, extent, marks) and how it was made (rule, left, right). The extent
of a sequence is its first and last cut. That of a set is the bit mask of its members, and the mask of their
neighbours. A mark names a token that a factor will read later; trees that differ in it are kept apart.
"""

import numpy as np
from attrs import field, frozen
from numba import njit

from skygram.engine.arrays import Floats, Ints

RULE, LEFT, RIGHT, SYMBOL, FIRST, LAST, MARKS = range(7)
MEMBERS, NEIGHBOURS = FIRST, LAST
MOST_TREES = 1 << 22
MOST_MEMBERS = 62


@frozen(eq=False)
class Context:
    """The combinatory context K(T): which trees may combine."""

    sets: bool
    longest: int = 1 << 30
    """For sequences, the most cuts that a tree may span."""
    unions: Ints = field(factory=lambda: np.empty(0, np.int64))
    """For sets, the sorted masks that may be built. If empty, any union of disjoint neighbours may."""


def fill(
    tokens: Ints, costs: Floats, rules: Ints, prices: Floats, context: Context, beam: float
) -> tuple[Ints, Floats]:
    """Derive the cheapest tree for every key, and return the tokens followed by the new trees.

    `rules` has rows (parent, left, right), with -1 on the right of a replacement. A tree that costs more than
    `beam` is dropped. Should the table outgrow `MOST_TREES`, the beam narrows until it fits.
    """
    sizes = np.bitwise_count(tokens[:, MEMBERS]) if context.sets else tokens[:, LAST] - tokens[:, FIRST]
    # A tree must be no cheaper than its parts. This toll on size makes it so, and is the same for any tree of a key.
    toll = float(np.max(-costs / sizes, initial=0.0))
    symbols = int(max(rules.max(initial=0), tokens[:, SYMBOL].max(initial=0))) + 1
    uses, starts = _uses(rules, symbols)
    room = 1 << int(2 * len(tokens) + (256 if context.sets else 1 << 14)).bit_length()
    while True:
        trees, totals = np.empty((room, tokens.shape[1]), np.int64), np.empty(room)
        trees[: len(tokens)], totals[: len(tokens)] = tokens, costs
        count = _pivot(
            trees, totals, len(tokens), uses, starts, prices, context.sets, context.longest, context.unions, toll, beam
        )
        if count >= 0:
            return trees[:count], totals[:count]
        if room < MOST_TREES:
            room *= 4
        else:
            beam = float(np.median(totals[len(tokens) : room - 1])) - 1.0


def _uses(rules: Ints, symbols: int) -> tuple[Ints, Ints]:
    """Rows of (symbol, rule, parent, partner, whether the symbol is on the right), and each symbol's first row."""
    index, parent, left, right = np.arange(len(rules)), *rules.T
    on_left = np.column_stack([left, index, parent, right, np.zeros_like(index)])
    on_right = np.column_stack([right, index, parent, left, np.ones_like(index)])[right >= 0]
    uses = np.concatenate([on_left, on_right])
    uses = uses[np.argsort(uses[:, 0], kind="stable")]
    return uses, np.searchsorted(uses[:, 0], np.arange(symbols + 1))


@njit(cache=True)
def _pivot(
    trees: Ints,
    costs: Floats,
    count: int,
    uses: Ints,
    starts: Ints,
    prices: Floats,
    sets: bool,
    longest: int,
    unions: Ints,
    toll: float,
    beam: float,
) -> int:
    """Fill `trees` and `costs` beyond their first `count` rows. Return the new count, or -1 if they overflow."""
    room, width = trees.shape
    cuts = 1
    for tree in range(0 if sets else count):
        cuts = max(cuts, trees[tree, LAST] + 1)
    # The lists L and R of §8.1, linked, by symbol: the finished trees that begin (0) or end (1) at each cut.
    heads = np.full((2, cuts, len(starts)), -1, np.int32)
    links = np.empty((room, 2), np.int32)
    slots = np.full(2 * room, -1, np.int32)
    table, place, rank = np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room)
    for tree in range(count):
        rank[tree] = costs[tree] + toll * _size(trees[tree, FIRST], trees[tree, LAST], sets)
        _rise(table, place, rank, tree, tree)
    waiting = count
    while waiting:
        pivot = table[0]
        waiting -= 1
        _sink(table, place, rank, waiting)
        place[pivot] = -1
        symbol = trees[pivot, SYMBOL]
        for use in range(starts[symbol], starts[symbol + 1]):
            rule, parent, wanted, on_right = uses[use, 1], uses[use, 2], uses[use, 3], uses[use, 4]
            partner = pivot if wanted < 0 else heads[on_right, 0 if sets else trees[pivot, LAST - on_right], wanted]
            while partner >= 0:
                left, right = (partner, pivot) if on_right else (pivot, partner)
                cost = prices[rule] + costs[pivot] + (0.0 if wanted < 0 else costs[partner])
                partner = -1 if wanted < 0 else links[partner, on_right]
                first, last = trees[left, FIRST], trees[right, LAST]
                if sets and wanted >= 0:
                    if first & trees[right, MEMBERS] or not first & last:
                        continue
                    first, last = first | trees[right, MEMBERS], last | trees[left, NEIGHBOURS]
                    if len(unions) and not _among(unions, first):
                        continue
                if cost > beam or (not sets and last - first > longest):
                    continue
                # Write the key into the first free row, then look for a tree that has it already.
                trees[count, SYMBOL], trees[count, FIRST], trees[count, LAST] = parent, first, last
                code = (parent * 1000003 + first) * 998244353 + last
                for mark in range(MARKS, width):
                    trees[count, mark] = trees[left, mark] if trees[left, mark] >= 0 else trees[right, mark]
                    code = code * 1000003 + trees[count, mark]
                slot = (code * 0x2545F4914F6CDD1D >> 32) & (2 * room - 1)
                while slots[slot] >= 0 and not _same_key(trees, slots[slot], count):
                    slot = (slot + 1) & (2 * room - 1)
                tree = slots[slot]
                if tree < 0:
                    tree = slots[slot] = count
                    place[tree] = waiting
                    count, waiting = count + 1, waiting + 1
                    if count == room:
                        return -1
                elif cost >= costs[tree] or place[tree] < 0:
                    continue
                trees[tree, RULE], trees[tree, LEFT], trees[tree, RIGHT] = rule, left, -1 if wanted < 0 else right
                costs[tree], rank[tree] = cost, cost + toll * _size(first, last, sets)
                _rise(table, place, rank, tree, place[tree])
        for side in range(2):
            cut = 0 if sets else trees[pivot, FIRST + side]
            links[pivot, side], heads[side, cut, symbol] = heads[side, cut, symbol], pivot
    return count


@njit(inline="always")
def _size(first: int, last: int, sets: bool) -> int:
    members = 0
    while sets and first:
        first &= first - 1
        members += 1
    return members if sets else last - first


@njit(inline="always")
def _same_key(trees: Ints, one: int, other: int) -> bool:
    difference = 0
    for column in range(SYMBOL, trees.shape[1]):
        difference |= trees[one, column] ^ trees[other, column]
    return difference == 0


@njit(inline="always")
def _among(ordered: Ints, value: int) -> bool:
    at = 0
    while at < len(ordered) - 1 and ordered[at] < value:
        at += 1
    return ordered[at] == value


@njit(cache=True)
def _rise(table: Ints, place: Ints, rank: Floats, tree: int, at: int) -> None:
    """The table is a binary heap. Move `tree` from position `at` towards the pivot point."""
    while at and rank[table[(at - 1) >> 1]] > rank[tree]:
        table[at] = table[(at - 1) >> 1]
        place[table[at]] = at
        at = (at - 1) >> 1
    table[at], place[tree] = tree, at


@njit(cache=True)
def _sink(table: Ints, place: Ints, rank: Floats, size: int) -> None:
    """Fill the pivot point, now that the heap has shrunk to `size`."""
    tree, at = table[size], 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size and rank[table[child + 1]] < rank[table[child]]:
            child += 1
        if rank[table[child]] >= rank[tree]:
            break
        table[at] = table[child]
        place[table[at]] = at
        at = child
    table[at], place[tree] = tree, at
