"""From the plane to a recording's coordinates, for many samples at once."""

import numpy as np
from numpy.polynomial.polynomial import polyvander, polyvander2d

from skygram.engine.arrays import Floats
from skygram.engine.plane import Plane

_DEGREE = 6
_TOLERANCE = 1e-8
"""In degrees, which is a millimetre."""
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
    across, up = polyvander((x - east) / width, _DEGREE).T, polyvander((y - north) / depth, _DEGREE).T
    first, second = (np.einsum("in,in->n", across, terms.reshape(_DEGREE + 1, -1) @ up) for terms in fit.T)
    return first, second


def _box(values: Floats) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    return (low + high) / 2, (high - low) / 2 + 1
