"""What every map shares: the box that holds the tracks, and a graticule over it."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from attrs import frozen

from skygram.engine.arrays import Floats
from skygram.engine.plane import EARTH_RADIUS, Plane

ARC_STEPS = (1, 5, 15, 30, 60, 300, 900, 1800, 3600, 18_000, 54_000, 108_000)
"""In seconds of arc. Each divides the next, so that a coarser graticule is a part of a finer one."""
METRE_STEPS = tuple(digit * 10**power for power in range(8) for digit in (1, 5))
MOST_LINES = 90
LINE_POINTS = 25
SMALL_SCENE = 2_000.0
"""A scene narrower than this, in metres, is shown in metres rather than in miles and feet."""


@frozen
class Box:
    """A rectangle of the plane, by its centre and size in metres."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, x: Floats, y: Floats) -> "Box":
        if not len(x):
            return cls(0.0, 0.0, 1.0, 1.0)
        width, height = float(np.ptp(x)), float(np.ptp(y))
        least = max(width / 10, height / 10, 1.0)
        return cls(float(x.min()) + width / 2, float(y.min()) + height / 2, max(width, least), max(height, least))

    @property
    def size(self) -> float:
        return max(self.width, self.height)


@frozen(eq=False)
class GridLine:
    """A meridian (`upright`) or a parallel. Draw those whose `spacing`, in metres, is wide enough at your scale."""

    label: str
    upright: bool
    spacing: float
    x: Floats
    y: Floats


def graticule(plane: Plane, box: Box, reach: float = 1.0) -> list[GridLine]:
    """Lines of longitude and latitude, or of x and y, out to `reach` times the box's size from its centre."""
    offsets = np.linspace(-1, 1, 9) * min(reach * box.size, 2 * EARTH_RADIUS)
    x, y = (values.ravel() for values in np.meshgrid(box.x + offsets, box.y + offsets))
    if plane.centre is None:
        return [
            *_lines(plane, x, y, True, METRE_STEPS, 1, _metres),
            *_lines(plane, y, x, False, METRE_STEPS, 1, _metres),
        ]
    longitude, latitude = plane.unproject(x, y)
    longitude = (longitude - plane.centre[0] + 180) % 360 - 180 + plane.centre[0]
    arc = np.radians(1 / 3600) * EARTH_RADIUS
    narrowed = arc * max(np.cos(np.radians(plane.centre[1])), 0.1)
    return [
        *_lines(plane, longitude * 3600, latitude * 3600, True, ARC_STEPS, narrowed, lambda s: _angle(s, "EW")),
        *_lines(plane, latitude * 3600, longitude * 3600, False, ARC_STEPS, arc, lambda s: _angle(s, "NS")),
    ]


def _lines(
    plane: Plane,
    across: Floats,
    along: Floats,
    upright: bool,
    steps: Sequence[int],
    metres: float,
    label: Callable[[int], str],
) -> Iterator[GridLine]:
    finest = next((step for step in steps if np.ptp(across) / step <= MOST_LINES), None)
    if finest is None:
        return
    unit = 1 if plane.centre is None else 3600
    running = np.linspace(along.min(), along.max(), LINE_POINTS) / unit
    for value in range(int(np.ceil(across.min() / finest)) * finest, int(across.max()) + 1, finest):
        fixed = np.full(LINE_POINTS, value / unit)
        x, y = plane.project(fixed, running) if upright else plane.project(running, fixed)
        coarsest = max(step for step in steps if value % step == 0)
        if np.isfinite([x, y]).all():
            yield GridLine(label(value), upright, float(coarsest * metres), x, y)


def _metres(value: int) -> str:
    return f"{value // 1000} km" if value and value % 1000 == 0 else f"{value} m"


def _angle(seconds: int, hemispheres: str) -> str:
    half_turn = 180 * 3600
    seconds = (seconds + half_turn) % (2 * half_turn) - half_turn
    degrees, minutes, rest = abs(seconds) // 3600, abs(seconds) // 60 % 60, abs(seconds) % 60
    fine = f"{minutes:02}\N{PRIME}" * bool(minutes or rest) + f"{rest:02}\N{DOUBLE PRIME}" * bool(rest)
    return f"{degrees}°{fine}{hemispheres[seconds < 0]}"
