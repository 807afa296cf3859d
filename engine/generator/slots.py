"""Where each member of a formation flies, relative to its lead."""

import cmath
import math

import numpy as np

from skygram.engine.flight import Limits, Spline, Trajectory

_SWEEP = 0.35
"""How far back a slot lies, for each spacing out to the side."""
_WANDER = 0.1
"""As a share of the spacing."""
_SWING = math.radians(50)
"""The most by which the formation's line swings from one knot to the next."""
_DRIFT = 0.12
"""The most by which a member's velocity differs from its lead's, as a share of the cruising speed."""


def slot_of(number: int, spacing: float) -> complex:
    """Ahead plus `1j` times to the right. Members go in pairs, and pairs on alternate sides, two spacings apart."""
    pair, second = divmod(number, 2)
    out = 3 * ((pair + 1) // 2) + second - pair % 2
    return spacing * out * complex(-_SWEEP, 1 if pair % 2 else -1)


def stack_of(number: int) -> float:
    return 1 + 0.004 * min(number, 5)


def station(
    lead: Trajectory, begin: float, end: float, number: int, spacing: float, limits: Limits, rng: np.random.Generator
) -> Spline[complex]:
    """A member's offset over time. It trails the lead's turns, so that keeping it breaks no limit."""
    slot = slot_of(number, spacing)
    reach = abs(slot) * _SWING + 2 * _WANDER * spacing
    period = max(1.5 * reach / (_DRIFT * limits.cruise_speed), math.sqrt(60 * reach / limits.acceleration), 1.0)
    knots = int((end - begin) / period)
    wander = (spacing * _WANDER * rng.uniform(-0.7, 0.7, 2 * knots)).view(np.complex128).tolist()
    velocity = lead.ground.at(begin)[1]
    line = cmath.phase(velocity if velocity else lead.ground.at(begin + 1e-3)[1])
    offset: Spline[complex] = Spline()
    offset.add(begin, slot * cmath.rect(1, line), 0j)
    for knot in range(knots):
        time = begin + (end - begin) * (knot + 1) / knots
        before, velocity = velocity, lead.ground.at(time)[1]
        if min(abs(before), abs(velocity)) < limits.cruise_speed / 2:
            offset.add(time, offset.values[-1], 0j)
        else:
            line += min(max(cmath.phase(velocity * cmath.rect(1, -line)), -_SWING), _SWING)
            offset.add(time, slot * cmath.rect(1, line) + wander[knot], 0j)
    return offset
