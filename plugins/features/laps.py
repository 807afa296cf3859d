"""Features of a course that comes round again. Each docstring is the feature's definition."""

from collections.abc import Iterator

import numpy as np

from skygram.engine.api import ANGLE, NUMBER, Floats, Function, Ints, Spans, wrap_angle
from skygram.plugins.features.motion import straightness

_PHASES = np.linspace(0, 1, 13)
"""The shares of a span's length at which its shape is sampled."""


def closure(spans: Spans) -> Floats:
    """The gap between begin and end as a share of the length: 0 for a closed course."""
    return straightness(spans)


def lap_share(spans: Spans) -> Floats:
    """Its length as a share of the lap that ended where it begins; 0 if none did."""
    before = spans.passes(-1)
    lap = np.maximum(spans.odometer[spans.first] - spans.odometer[before], 1e-9)
    return np.where(before >= 0, spans.change(spans.odometer) / lap, 0.0)


def retrace(spans: Spans) -> Floats:
    """The furthest that it strays from the lap before, as a share of that lap's length; 1 if there was none."""
    return _stray(spans, -1)


def foretrace(spans: Spans) -> Floats:
    """The same for the lap after."""
    return _stray(spans, 1)


def _stray(spans: Spans, direction: int) -> Floats:
    """The laps are laid together where the span begins, which takes out the wind's drift.

    Distance along the other lap's course counts for less, so that laps of unequal length still agree.
    """
    result, others = np.ones(len(spans)), spans.passes(direction)
    spans, tracks, found = spans.select(others >= 0), spans.tracks, others >= 0
    start = spans.odometer[others[found]]
    here, there = _along(spans, spans.odometer[spans.first]), _along(spans, start)
    lap = np.maximum(np.abs(start - spans.odometer[spans.first]), 1e-9)
    east, north, heading = tracks.x[here] - tracks.x[there], tracks.y[here] - tracks.y[there], tracks.heading[there]
    east, north = east - east[:, :1], north - north[:, :1]
    across = east * np.cos(heading) - north * np.sin(heading)
    along = east * np.sin(heading) + north * np.cos(heading)
    stray = np.hypot(across, 0.5 * along).max(axis=1, initial=0.0) / lap
    comparable = (tracks.owner[there[:, -1]] == tracks.owner[spans.first]) & (spans.change(spans.odometer) < 1.1 * lap)
    result[found] = np.where(comparable, np.minimum(stray, 1.0), 1.0)
    return result


def _along(spans: Spans, start: Floats) -> Ints:
    """For each span, the samples at each phase of its length beyond `start` on the odometer."""
    distances = start[:, None] + spans.change(spans.odometer)[:, None] * _PHASES
    return np.minimum(np.searchsorted(spans.odometer, distances), len(spans.odometer) - 1)


def functions() -> Iterator[Function]:
    yield Function("closure", "feature", closure, NUMBER)
    yield Function("lap_share", "feature", lap_share, NUMBER, contextual=True)
    yield Function("retrace", "feature", retrace, NUMBER, contextual=True)
    yield Function("foretrace", "feature", foretrace, NUMBER, contextual=True)
