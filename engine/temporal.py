"""Temporal logic on finite traces, in Kleene's three values, along the last axis of an array.

`and` is the minimum and `or` the maximum. Bounds count steps and include both ends; a `high` of None is no bound.
Each operator doubles its window, so n steps cost O(n log n) operations on bytes and no loop over steps.

With `open_ended`, the trace goes on unseen, and whatever depends on the unseen part is UNKNOWN. Without it the
trace is all there is: `eventually`, `until` and `next` are strong, and `always` asks nothing past the end.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = ["FALSE", "TRUE", "UNKNOWN", "Truths", "truths"]

Truths: TypeAlias = NDArray[np.int8]
FALSE, UNKNOWN, TRUE = 0, 1, 2


def truths(flags: ArrayLike) -> Truths:
    """Booleans as FALSE and TRUE. An array that is three-valued already passes unchanged."""
    array = np.asarray(flags)
    return array if array.dtype == np.int8 else array.astype(bool).view(np.int8) * np.int8(TRUE)


def negation(operand: Truths) -> Truths:
    return np.int8(TRUE) - operand


def following(operand: Truths, *, open_ended: bool = False) -> Truths:
    """The operator `next`."""
    return eventually(operand, 1, 1, open_ended=open_ended)


def eventually(operand: Truths, low: int = 0, high: int | None = None, *, open_ended: bool = False) -> Truths:
    beyond = UNKNOWN if open_ended else FALSE
    width = operand.shape[-1] + 1 if high is None else min(high - low, operand.shape[-1]) + 1
    result, covered = _advance(operand, low, beyond), 1
    while covered < width:
        reach = min(covered, width - covered)
        result = np.maximum(result, _advance(result, reach, beyond))
        covered += reach
    return result


def always(operand: Truths, low: int = 0, high: int | None = None, *, open_ended: bool = False) -> Truths:
    return negation(eventually(negation(operand), low, high, open_ended=open_ended))


def once(operand: Truths, low: int = 0, high: int | None = None) -> Truths:
    """`eventually`, looking back."""
    return _reversed(eventually(_reversed(operand), low, high))


def historically(operand: Truths, low: int = 0, high: int | None = None) -> Truths:
    """`always`, looking back."""
    return negation(once(negation(operand), low, high))


def until(hold: Truths, goal: Truths, low: int = 0, high: int | None = None, *, open_ended: bool = False) -> Truths:
    """`goal` comes within the bounds, and `hold` is true at every step from now to the one before it."""
    beyond = UNKNOWN if open_ended else FALSE
    reached, held, covered = goal, hold, 1
    while covered <= goal.shape[-1]:
        reached = np.maximum(reached, np.minimum(held, _advance(reached, covered, beyond)))
        held = np.minimum(held, _advance(held, covered, beyond))
        covered *= 2
    if high is not None:
        reached = np.minimum(reached, eventually(goal, 0, high - low, open_ended=open_ended))
    if low:
        reached = np.minimum(_advance(reached, low, beyond), always(hold, 0, low - 1, open_ended=open_ended))
    return reached


def _advance(operand: Truths, steps: int, beyond: int) -> Truths:
    """At each step, the value `steps` later."""
    kept = max(operand.shape[-1] - steps, 0)
    result = np.empty(operand.shape, np.int8)
    result[..., :kept] = operand[..., steps:]
    result[..., kept:] = beyond
    return result


def _reversed(operand: Truths) -> Truths:
    return operand[..., ::-1].copy()
