"""From fragments to samples on the common clock."""

import numpy as np
from numba import njit

from skygram.engine.arrays import Bools, Floats
from skygram.engine.cleaning.fragments import Fragment
from skygram.engine.cleaning.scales import Scales
from skygram.engine.cleaning.smoothing import Points
from skygram.engine.plane import Plane
from skygram.engine.tracks import Mover, Tracks

_GAP_PERIODS = 3.5
"""A longer interval between reports is a gap."""


def sample(fragments: list[Fragment], plane: Plane, scales: Scales) -> Tracks:
    """A mover for each fragment that spans two ticks of the clock or more."""
    step = scales.clock_step
    fragments = [fragment for fragment in fragments if round(fragment.end / step) > round(fragment.begin / step)]
    offsets = np.cumsum([0, *(round(f.end / step) - round(f.begin / step) + 1 for f in fragments)])
    scales.check_duration(offsets[-1] * step)
    time, x, y, z, speed, heading, scale = np.empty((7, offsets[-1]))
    observed = np.empty(offsets[-1], bool)
    movers = []
    for fragment, first, stop in zip(fragments, offsets, offsets[1:], strict=False):
        own = slice(first, stop)
        time[own] = (round(fragment.begin / step) + np.arange(stop - first, dtype=float)) * step
        place, velocity = fragment.course.at(time[own])
        x[own], y[own], z[own] = place.real, place.imag, fragment.heights(time[own], missing=0.0)
        scale[own] = plane.scale(x[own], y[own])
        speed[own] = np.abs(velocity) / scale[own]
        noise = fragment.noise / float(scale[own].mean())
        standing = max(scales.standing_speed, noise / max(scales.smoothing_time, 2 * fragment.period))
        heading[own] = _headings(velocity, speed[own] > standing)
        observed[own] = _observed(time[own], fragment.time[fragment.seen], _GAP_PERIODS * fragment.period)
        pieces = tuple((piece.track.id, piece.begin, piece.end) for piece in fragment.pieces)
        movers.append(Mover(pieces, fragment.labels.get("name"), fragment.labels.get("side"), noise, fragment.period))
    return Tracks(tuple(movers), step, offsets, time, x, y, z, speed, heading, observed, scale)


@njit(cache=True)
def _headings(velocity: Points, moving: Bools) -> Floats:
    """Unwrapped, and held through a stand. A mover that starts at rest already faces the way that it will go."""
    heading = np.zeros(len(velocity))
    last, has_moved = 0.0, False
    for i in range(len(velocity)):
        if moving[i]:
            course = np.arctan2(velocity[i].real, velocity[i].imag)
            last = course - 2 * np.pi * np.rint((course - last) / (2 * np.pi))
            if not has_moved:
                heading[:i] = last
                has_moved = True
        heading[i] = last
    return heading


def _observed(time: Floats, reports: Floats, longest_interval: float) -> Bools:
    observed = np.ones(len(time), bool)
    for gap in np.flatnonzero(reports[1:] - reports[:-1] > longest_interval):
        observed[time.searchsorted(reports[gap], "right") : time.searchsorted(reports[gap + 1])] = False
    return observed
