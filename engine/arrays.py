"""Array types, and the index arithmetic that several modules share."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

__all__ = ["Bools", "Floats", "Ints", "ranges", "runs", "wrap_angle"]

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]


def ranges(starts: Ints, counts: Ints) -> Ints:
    """Concatenate `arange(start, start + count)` for each pair."""
    return np.arange(counts.sum()) + np.repeat(starts - (np.cumsum(counts) - counts), counts)


def runs(flags: Bools) -> tuple[Ints, Ints]:
    """The first index of each run of true values, and the index after its last."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return edges[::2], edges[1::2]


def wrap_angle(angle: Floats) -> Floats:
    """The same angles, between -pi and pi."""
    return angle - 2 * np.pi * np.rint(angle / (2 * np.pi))
