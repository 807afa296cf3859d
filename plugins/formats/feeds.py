"""Two feeds of one aircraft under one id, one of them late. Mixed together they make the track jump to and fro."""

import numpy as np

from skygram.engine.api import Bools, Floats
from skygram.plugins.formats.notes import Notes
from skygram.plugins.formats.samples import Samples

_JUMP = 0.005
"""Degrees, or about 500 m, which is more than a feed's noise."""
_LAGS = (5.0, 120.0)
_LEAST_REVERSALS = 8
_NEIGHBOURS = 4


def without_late_feeds(samples: Samples, notes: Notes) -> Samples:
    """Drop the reports that repeat where their track was some seconds before. The samples are in order."""
    steps = np.diff(samples.position[:, :2], axis=0)
    jumps = (np.abs(steps[:, 0]) + np.abs(steps[:, 1]) > _JUMP) & (np.diff(samples.owner) == 0)
    twice = np.flatnonzero(jumps[:-1] & jumps[1:])
    reversals = twice[np.sum(steps[twice] * steps[twice + 1], axis=1) < 0]
    owners, counts = np.unique(samples.owner[reversals], return_counts=True)
    starts, stops = (np.searchsorted(samples.owner, owners + shift) for shift in (0, 1))
    mixed = counts >= np.maximum(_LEAST_REVERSALS, 0.05 * (stops - starts))
    late = np.zeros(len(samples.time), dtype=bool)
    for start, stop in zip(starts[mixed], stops[mixed], strict=True):
        late[start:stop] = _late(samples.time[start:stop], samples.position[start:stop, :2])
    return samples.without(late, "from a second feed that repeats its track some seconds late", notes)


def _late(time: Floats, places: Floats) -> Bools:
    """A late report has a twin one lag before it, and a prompt one has its twin one lag after."""
    lag = _lag(time, places)
    if lag is None:
        return np.zeros(len(time), dtype=bool)

    def nearest(shift: float) -> Floats:
        around = np.searchsorted(time, time + shift)[:, None] + np.arange(-_NEIGHBOURS, _NEIGHBOURS)
        around = around.clip(0, len(time) - 1)
        distances = np.linalg.norm(places[around] - places[:, None], axis=2)
        return np.where(np.abs(time[around] - time[:, None] - shift) < lag / 2, distances, np.inf).min(axis=1)

    before, after = nearest(-lag), nearest(lag)
    # At the end of a track nothing comes after, and the usual distance flown in one lag stands in.
    flown = np.maximum(before, after)
    usual = np.median(flown[np.isfinite(flown)]) if np.isfinite(flown).any() else 0.0
    return before < 0.5 * np.minimum(after, usual)


def _lag(time: Floats, places: Floats) -> float | None:
    """The time between reports of nearly the same place, if that is much the same all along the track."""
    from scipy.spatial import KDTree

    neighbours = np.asarray(KDTree(places).query(places, k=[2, 3])[1])
    waits = np.abs(time[neighbours] - time[:, None])
    waits = waits[(_LAGS[0] < waits) & (waits < _LAGS[1])]
    if len(waits) < _LEAST_REVERSALS:
        return None
    low, lag, high = np.percentile(waits, [25, 50, 75])
    return float(lag) if high - low < lag / 2 else None
