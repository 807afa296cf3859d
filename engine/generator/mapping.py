"""From the plane to a recording's coordinates, for many samples at once."""

import numpy as np
from numpy.polynomial.polynomial import polyvander, polyvander2d

from skygram.engine.arrays import Floats
from skygram.engine.plane import Plane

_DEGREE = 5
_TOLERANCE = 1e-7
"""In degrees, which is a centimetre."""
_BATCH = 2048
"""Samples whose powers fit in the processor's cache."""
_GRID = np.mgrid[-1:1:11j, -1:1:11j].reshape(2, -1)


def unproject(plane: Plane, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """`plane.unproject`, by a polynomial over the samples' box where one is as good. That is several times faster."""
    if plane.centre is None or len(x) < 20 * _GRID.shape[1]:
        return plane.unproject(x, y)
    (east, width), (north, depth) = _box(x), _box(y)
    exact = np.column_stack(plane.unproject(east + width * _GRID[0], north + depth * _GRID[1]))
    basis = polyvander2d(_GRID[0], _GRID[1], [_DEGREE, _DEGREE])
    fit = np.linalg.solve(basis.T @ basis, basis.T @ exact)
    if not np.abs(basis @ fit - exact).max() < _TOLERANCE:
        return plane.unproject(x, y)
    result, terms = np.empty((2, len(x))), fit.T.reshape(-1, _DEGREE + 1)
    for first in range(0, len(x), _BATCH):
        rows = slice(first, first + _BATCH)
        across, up = (polyvander(v, _DEGREE).T for v in ((x[rows] - east) / width, (y[rows] - north) / depth))
        result[:, rows] = np.einsum("in,kin->kn", across, (terms @ up).reshape(2, _DEGREE + 1, -1))
    return result[0], result[1]


def _box(values: Floats) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    return (low + high) / 2, (high - low) / 2 + 1
