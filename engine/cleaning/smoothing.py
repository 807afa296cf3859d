"""A smoothing spline whose stiffness follows the data.

The model is position driven by white jerk, so the estimate is a quintic spline. The jerk's intensity is itself
estimated, interval by interval, by maximising the evidence (MacKay's fixed point): it falls on a steady course,
where noise is then averaged away, and rises in a manoeuvre, which keeps its shape. Points are complex numbers.
"""

from typing import TypeAlias

import numpy as np
from attrs import frozen
from numba import njit
from numpy.typing import NDArray

from skygram.engine.arrays import Floats

Points: TypeAlias = NDArray[np.complex128]

_PASSES = 4
_REACH = 2
"""The intervals on each side that share in an interval's estimate of the jerk."""


@frozen(eq=False)
class Spline:
    """Position, velocity and acceleration (the columns of `state`) at each knot."""

    time: Floats
    state: Points

    def at(self, time: Floats) -> tuple[Points, Points]:
        """Positions and velocities at rising times. Beyond the knots, the motion goes straight on."""
        return _evaluate(self.time, self.state, time)


def smooth(
    time: Floats, points: Points, noise: float, variance: Floats, period: float, reach: float, axes: int = 2
) -> Spline:
    """Fit two points or more, smoothing over at most `reach`.

    Each of a point's `axes` coordinates has this `variance`, in units of `noise`.
    """
    origin = points[0]
    state = _fit(time / period, (points - origin) / noise, variance, max(reach / period, 1.0), axes)
    state *= noise / period ** np.arange(3)
    state[:, 0] += origin
    return Spline(time, state)


@njit(cache=True)
def _fit(time: Floats, points: Points, variance: Floats, reach: float, axes: int) -> Points:
    """In units of the period and the noise, an intensity q passes frequencies up to q ** (1 / 6)."""
    count = len(time)
    intensity = np.ones(count)
    state = np.empty((count, 3), np.complex128)
    energy, freedom = np.zeros(count), np.zeros(count)
    least = reach**-6.0
    for _ in range(_PASSES - 1):
        _smooth_once(time, points, variance, intensity, state, energy, freedom)
        for i in range(count - 1):
            found, expected = 0.0, 1e-12
            for j in range(max(i - _REACH, 0), min(i + _REACH + 1, count - 1)):
                share = _REACH + 1 - abs(i - j)
                found += share * energy[j] * intensity[j]
                expected += share * freedom[j] * axes
            state[i, 0] = min(max(found / expected, least), 1e8)
        for i in range(count - 1):
            intensity[i] = state[i, 0].real
    _smooth_once(time, points, variance, intensity, state, energy, freedom)
    return state


@njit(cache=True, fastmath=True)
def _smooth_once(
    time: Floats, points: Points, variance: Floats, intensity: Floats, state: Points, energy: Floats, freedom: Floats
) -> None:
    """A Kalman filter and de Jong's backward pass, which inverts no matrix.

    Also gives each interval's `energy` of fitted jerk, and `freedom`, the energy to expect if its intensity is right.
    """
    count = len(time)
    covariance = np.empty((count, 6))
    p, v, a = points[0], (points[1] - points[0]) / (time[1] - time[0]), 0j
    pp, pv, pa, vv, va, aa = 1e6 * variance[0], 0.0, 0.0, 1e6 * variance[0], 0.0, 10 * intensity[0]
    for i in range(count):
        state[i, 0], state[i, 1], state[i, 2] = p, v, a
        row = covariance[i]
        row[0], row[1], row[2], row[3], row[4], row[5] = pp, pv, pa, vv, va, aa
        precision = 1 / (pp + variance[i])
        surprise = (points[i] - p) * precision
        p, v, a = p + pp * surprise, v + pv * surprise, a + pa * surprise
        vv, va, aa = vv - pv * pv * precision, va - pv * pa * precision, aa - pa * pa * precision
        kept = variance[i] * precision
        pp, pv, pa = pp * kept, pv * kept, pa * kept
        h = time[min(i + 1, count - 1)] - time[i]
        g, q = h * h / 2, intensity[i] * h
        p, v = p + h * v + g * a, v + h * a
        top_p, top_v, top_a = pp + h * pv + g * pa, pv + h * vv + g * va, pa + h * va + g * aa
        pp, pv, pa = top_p + h * top_v + g * top_a + q * g * g / 5, top_v + h * top_a + q * g * h / 4, top_a + q * g / 3
        vv, va, aa = vv + 2 * h * va + h * h * aa + q * g * 2 / 3, va + h * aa + q * h / 2, aa + q

    p = v = a = 0j
    for i in range(count - 1, -1, -1):
        h = time[min(i + 1, count - 1)] - time[i]
        g, q = h * h / 2, intensity[i] * h
        # The fitted jerk is a quadratic in time, and these are its Legendre coefficients.
        flat, tilt, bend = a + v * h / 2 + p * g / 3, (v * h + p * g) / 2, p * g / 6
        energy[i] = q * (_square(flat) + _square(tilt) / 3 + _square(bend) / 5)
        freedom[i] = _freedom(intensity[i] / variance[i], h)
        v, a = v + h * p, a + h * v + g * p
        pp, pv, pa, vv, va, aa = covariance[i]
        p += (points[i] - state[i, 0] - pp * p - pv * v - pa * a) / (pp + variance[i])
        state[i, 0] += pp * p + pv * v + pa * a
        state[i, 1] += pv * p + vv * v + va * a
        state[i, 2] += pa * p + va * v + aa * a


@njit(cache=True, fastmath=True)
def _freedom(intensity: float, interval: float) -> float:
    """The degrees of freedom that a long spline of even intensity spends on an interval: at most one."""
    spent = interval * np.sqrt(np.cbrt(intensity)) / 3
    return spent / np.sqrt(np.sqrt(1 + spent**4))


@njit(cache=True, fastmath=True)
def _square(value: complex) -> float:
    return value.real * value.real + value.imag * value.imag


@njit(cache=True, fastmath=True)
def _evaluate(knots: Floats, state: Points, time: Floats) -> tuple[Points, Points]:
    """Quintic Hermite interpolation."""
    position, velocity = np.empty(len(time), np.complex128), np.empty(len(time), np.complex128)
    i = 0
    for k in range(len(time)):
        while i < len(knots) - 2 and knots[i + 1] <= time[k]:
            i += 1
        h = knots[i + 1] - knots[i]
        inside = min(max(time[k], knots[i]), knots[i + 1])
        s = (inside - knots[i]) / h
        c1, c2 = state[i, 1] * h, state[i, 2] * (h * h / 2)
        p = state[i + 1, 0] - state[i, 0] - c1 - c2
        v = state[i + 1, 1] * h - c1 - 2 * c2
        a = state[i + 1, 2] * (h * h / 2) - c2
        c3, c4, c5 = 10 * p - 4 * v + a, 7 * v - 15 * p - 2 * a, 6 * p - 3 * v + a
        velocity[k] = (c1 + s * (2 * c2 + s * (3 * c3 + s * (4 * c4 + s * 5 * c5)))) * (1 / h)
        position[k] = state[i, 0] + s * (c1 + s * (c2 + s * (c3 + s * (c4 + s * c5))))
        position[k] += velocity[k] * (time[k] - inside)
    return position, velocity
