"""Symmetric proposals, made for a whole population of formulas at once."""

import numpy as np

from skygram.engine.api import Bools, Ints
from skygram.plugins.learning.specification.orders import acyclic


def reselect(included: Bools, turn: int, rng: np.random.Generator) -> Bools:
    """Toggle a never or eventually clause. Every third turn, trade one for another instead.

    A trade lets one explanation of a failure give way to its rival with no need to pay for both or neither.
    """
    count, width = included.shape
    if turn % 3:
        return included ^ (rng.integers(width, size=(count, 1)) == np.arange(width))
    ranking = rng.random(included.shape) - included
    dropped, added = ranking.argmin(axis=1, keepdims=True), ranking.argmax(axis=1, keepdims=True)
    mixed = included.any(axis=1, keepdims=True) & ~included.all(axis=1, keepdims=True)
    return included ^ (mixed & ((dropped == np.arange(width)) | (added == np.arange(width))))


def swap(parents: Ints, rng: np.random.Generator) -> Ints:
    """Let two steps change places."""
    count, n = parents.shape
    rows = np.arange(count)
    first, second = rng.integers(n, size=(2, count))
    renamed = np.tile(np.arange(n + 1), (count, 1))
    renamed[rows, first], renamed[rows, second] = second, first
    return renamed[rows[:, None], parents[rows[:, None], renamed[:, :n]]]


def graft(parents: Ints, rng: np.random.Generator) -> Ints:
    """Move a step with all its descendants under another step, or make it a root."""
    count, n = parents.shape
    moved = parents.copy()
    moved[np.arange(count), rng.integers(n, size=count)] = rng.integers(n + 1, size=count)
    return np.where(acyclic(moved)[:, None], moved, parents)


def splice(parents: Ints, rng: np.random.Generator) -> Ints:
    """Take a step out of its line, and put it just above another, just below another, or alone.

    No splice would put a branching step back, so those stay where they are.
    """
    count, n = parents.shape
    rows = np.arange(count)
    step, other = rng.integers(n, size=(2, count))
    children = parents == step[:, None]
    moved = np.where(children, parents[rows, step, None], parents)
    alone = other == step
    heads = rng.random(count) < 0.5
    above = heads & ~alone
    moved[rows, step] = np.where(above, moved[rows, other], np.where(alone, n, other))
    moved[rows[above], other[above]] = step[above]
    # Half the draws of `alone` are wasted, so that every place is offered equally often.
    stays = (children.sum(axis=1) > 1) | (alone & heads)
    return np.where(stays[:, None], parents, moved)


def rearrange(parents: Ints, turn: int, rng: np.random.Generator) -> Ints:
    """Each kind of move in turn, and now and then two at once, to step over an improbable order."""
    moves = ((splice,), (graft,), (splice,), (swap,), (splice,), (splice, splice))[turn % 6]
    for move in moves:
        parents = move(parents, rng)
    return parents
