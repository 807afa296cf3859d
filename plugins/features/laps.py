"""Features of a course that comes round again. Each docstring is the feature's definition."""

from collections.abc import Iterator

import numpy as np

from skygram.engine.api import ANGLE, NUMBER, Floats, Function, Ints, Spans, wrap_angle
from skygram.plugins.features.motion import straightness

_PHASES = (np.arange(12) + 0.5) / 12
"""The shares of a span's length at which its shape is sampled."""


def closure(spans: Spans) -> Floats:
    """The gap between begin and end as a share of the length: 0 for a closed course."""
    return straightness(spans)


def asymmetry(spans: Spans) -> Floats:
    """How far from opposite the headings half a lap apart are: 0 for a circle or a racetrack."""
    heading = spans.tracks.heading[_along(spans, spans.odometer[spans.first], _PHASES)]
    one_half, other_half = np.split(heading, 2, axis=1)
    return np.abs(wrap_angle(other_half - one_half - np.pi)).mean(axis=1)


def width(spans: Spans) -> Floats:
    """The area enclosed, as a share of a circle's of the same length: near 0 for an out-and-back."""
    tracks, points = spans.tracks, _along(spans, spans.odometer[spans.first], _PHASES)
    x, y = tracks.x[points] - tracks.x[spans.first, None], tracks.y[points] - tracks.y[spans.first, None]
    area = np.abs((x * np.roll(y, -1, axis=1) - y * np.roll(x, -1, axis=1)).sum(axis=1)) / 2
    return 4 * np.pi * area / np.maximum(spans.change(spans.odometer), 1e-9) ** 2


def retrace(spans: Spans) -> Floats:
    """The furthest that it strays from the lap before, as a share of that lap's length; 1 if there was none."""
    return _stray(spans, -1)


def foretrace(spans: Spans) -> Floats:
    """The same for the lap after."""
    return _stray(spans, 1)


def _stray(spans: Spans, direction: int) -> Floats:
    """Distances are taken across the other lap's course, so that laps of unequal length still agree."""
    result, others = np.ones(len(spans)), spans.passes(direction)
    spans, tracks, found = spans.select(others >= 0), spans.tracks, others >= 0
    start = spans.odometer[others[found]]
    phases = np.append(_PHASES, 1.0)
    here, there = _along(spans, spans.odometer[spans.first], phases), _along(spans, start, phases)
    lap = np.abs(start - spans.odometer[spans.first])
    east, north, heading = tracks.x[here] - tracks.x[there], tracks.y[here] - tracks.y[there], tracks.heading[there]
    across = east * np.cos(heading) - north * np.sin(heading)
    along = east * np.sin(heading) + north * np.cos(heading)
    stray = np.hypot(across, 0.5 * along).max(axis=1, initial=0.0) / np.maximum(lap, 1e-9)
    result[found] = np.where(tracks.owner[there[:, -1]] == tracks.owner[spans.first], np.minimum(stray, 1.0), 1.0)
    return result


def _along(spans: Spans, start: Floats, phases: Floats) -> Ints:
    """For each span, the samples at these shares of its length beyond `start` on the odometer."""
    distances = start[:, None] + spans.change(spans.odometer)[:, None] * phases
    return np.minimum(np.searchsorted(spans.odometer, distances), len(spans.odometer) - 1)


def functions() -> Iterator[Function]:
    yield Function("closure", "feature", closure, NUMBER)
    yield Function("asymmetry", "feature", asymmetry, ANGLE)
    yield Function("width", "feature", width, NUMBER)
    yield Function("retrace", "feature", retrace, NUMBER, contextual=True)
    yield Function("foretrace", "feature", foretrace, NUMBER, contextual=True)
