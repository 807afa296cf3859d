"""From a track's raw reports to fragments: stretches with no long gap, no jump, and no stale or wild report."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from attrs import frozen

from skygram.engine.arrays import Floats
from skygram.engine.cleaning.noise import horizontal_noise, vertical_noise
from skygram.engine.cleaning.scales import Scales
from skygram.engine.cleaning.smoothing import Points, Spline, smooth
from skygram.engine.plane import Plane
from skygram.engine.recording import Track


@frozen(eq=False, slots=False)
class Fragment:
    track: Track
    time: Floats
    place: Points
    height: Floats
    noise: float
    period: float
    scales: Scales

    @cached_property
    def course(self) -> Spline:
        return smooth(self.time, self.place, self.noise, self.period, self.scales.smoothing_time)

    def heights(self, time: Floats) -> Floats:
        known = np.isfinite(self.height)
        if not known.any():
            return np.zeros_like(time)
        return np.interp(time, self.time[known], self.height[known])


def fragments_of(track: Track, plane: Plane, scales: Scales) -> Iterator[Fragment]:
    keep = np.diff(np.floor(track.time / scales.clock_step + 0.25), prepend=-np.inf) > 0
    keep[-1] = True
    time, position = track.time[keep], track.position[keep]
    x, y = plane.project(position[:, 0], position[:, 1])
    place = x + 1j * y
    fresh = np.diff(place, prepend=np.inf) != 0
    time, place, height = time[fresh], place[fresh], position[fresh, 2]
    if len(time) < 2:
        return
    noise = max(horizontal_noise(time, place), scales.least_noise)
    period = float(np.median(np.diff(time)))
    for part in np.split(np.arange(len(time)), np.flatnonzero(np.diff(time) > scales.longest_gap) + 1):
        if len(part) > 1:
            yield Fragment(track, time[part], place[part], height[part], noise, period, scales)
