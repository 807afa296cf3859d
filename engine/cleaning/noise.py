"""A track's noise, estimated from the track itself."""

import numpy as np

from skygram.engine.arrays import Floats
from skygram.engine.cleaning.smoothing import Points

_QUANTILE = 0.3
"""Manoeuvres and outliers only add to the roughness, so it is read from the calmer part of a track."""
_RAYLEIGH_QUANTILE = 0.8446
_HALF_NORMAL_QUANTILE = 0.3853
_MOST_WINDOWS = 2000


def horizontal_noise(time: Floats, place: Points) -> float:
    """The standard deviation of each coordinate, or 0 if there are too few reports to tell."""
    return _calm_roughness(time, place) / _RAYLEIGH_QUANTILE


def vertical_noise(time: Floats, height: Floats) -> float:
    """The same for heights. They are often rounded, and then agree exactly in level flight."""
    steps = np.abs(np.diff(height))
    rounding = steps[steps > 0].min(initial=np.inf) if (steps == 0).any() else np.inf
    rough = _calm_roughness(time, height) / _HALF_NORMAL_QUANTILE
    return max(rough, float(rounding) / 12**0.5) if np.isfinite(rounding) else rough


def _calm_roughness(time: Floats, values: Points | Floats) -> float:
    order = min(4, len(time) - 1)
    if order < 2:
        return 0.0
    starts = np.arange(0, len(time) - order, len(time) // _MOST_WINDOWS + 1)
    sizes = np.abs(roughness(time, values, np.arange(order + 1)[:, None] + starts))
    rank = int(_QUANTILE * len(sizes))
    return float(np.partition(sizes, rank)[rank])


def roughness(time: Floats, values: Points | Floats, windows: np.ndarray) -> Points:
    """The highest divided difference over each column of indices, scaled so that it passes noise unchanged."""
    times = time[windows]
    spans = times[:, None] - times + np.eye(len(windows))[:, :, None]
    weights = 1 / spans.prod(axis=1)
    return (weights * (values[windows] - values[windows[0]])).sum(axis=0) / np.sqrt((weights * weights).sum(axis=0))
