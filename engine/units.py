"""Dimensions, and the units that users write. Inside the engine everything is SI, with angles in radians."""

import math
from types import MappingProxyType

from attrs import frozen

__all__ = ["ACCELERATION", "ANGLE", "LENGTH", "NUMBER", "SPEED", "TIME", "TURN_RATE", "UNITS", "Dimension"]


@frozen
class Dimension:
    """Powers of length, time and angle."""

    length: int = 0
    time: int = 0
    angle: int = 0

    def __mul__(self, other: "Dimension") -> "Dimension":
        return Dimension(self.length + other.length, self.time + other.time, self.angle + other.angle)

    def __truediv__(self, other: "Dimension") -> "Dimension":
        return Dimension(self.length - other.length, self.time - other.time, self.angle - other.angle)


NUMBER = Dimension()
LENGTH = Dimension(length=1)
TIME = Dimension(time=1)
ANGLE = Dimension(angle=1)
SPEED = LENGTH / TIME
ACCELERATION = SPEED / TIME
TURN_RATE = ANGLE / TIME

UNITS = MappingProxyType(
    {
        "m": (1.0, LENGTH),
        "km": (1000.0, LENGTH),
        "ft": (0.3048, LENGTH),
        "nm": (1852.0, LENGTH),
        "s": (1.0, TIME),
        "min": (60.0, TIME),
        "h": (3600.0, TIME),
        "rad": (1.0, ANGLE),
        "deg": (math.pi / 180, ANGLE),
        "m/s": (1.0, SPEED),
        "km/h": (1 / 3.6, SPEED),
        "kt": (1852 / 3600, SPEED),
        "ft/min": (0.3048 / 60, SPEED),
        "m/s2": (1.0, ACCELERATION),
        "g": (9.80665, ACCELERATION),
        "deg/s": (math.pi / 180, TURN_RATE),
        "%": (0.01, NUMBER),
    }
)
"""Each unit's size in SI, and its dimension."""
