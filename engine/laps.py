"""Where a track comes round to a point that it has passed before."""

import numpy as np
from numba import njit

from skygram.engine.arrays import Floats, Ints
from skygram.engine.scene import Scene


def passes(scene: Scene, odometer: Floats, samples: Ints, direction: int) -> Ints:
    """For each sample, its mover's next (1) or previous (-1) pass of the same point the same way, or -1.

    A pass crosses the line abeam the point, no further to the side than `lap_miss` of the distance travelled.
    """
    tracks, parameters = scene.tracks, scene.parameters
    owner, horizon = tracks.owner[samples], int(parameters["longest_lap"] / tracks.step)
    limits = np.clip(samples + direction * horizon, tracks.offsets[owner], tracks.offsets[owner + 1] - 1)
    return _passes(tracks.x, tracks.y, tracks.heading, odometer, samples, limits, parameters["lap_miss"])


@njit(cache=True)
def _passes(x: Floats, y: Floats, heading: Floats, gone: Floats, samples: Ints, limits: Ints, miss: float) -> Ints:
    found = np.full(len(samples), -1)
    for index, start in enumerate(samples):
        way = 1 if limits[index] > start else -1
        east, north = way * np.sin(heading[start]), way * np.cos(heading[start])
        ahead = 0.0
        for at in range(start + way, limits[index] + way, way):
            before, ahead = ahead, (x[at] - x[start]) * east + (y[at] - y[start]) * north
            if before < 0 <= ahead and np.cos(heading[at] - heading[start]) > 0.5:
                aside = (x[at] - x[start]) * north - (y[at] - y[start]) * east
                if abs(aside) < miss * abs(gone[at] - gone[start]):
                    found[index] = at if ahead < -before else at - way
                    break
    return found
