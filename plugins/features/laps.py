"""Features of a course that comes round again. Each docstring is the feature's definition."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from skygram.engine.api import ANGLE, NUMBER, Floats, Function, Ints, Spans, wrap_angle
from skygram.plugins.features.motion import net_turn, straightness

_PHASES = np.linspace(0, 1, 13)
"""The shares of a span's length at which its shape is sampled."""
_MOST_SHIFT = 0.15
"""The share of a lap by which the next may be out of step."""


def closure(spans: Spans) -> Floats:
    """The gap between begin and end as a share of the length: 0 for a closed course."""
    return straightness(spans)


def creep(spans: Spans) -> Floats:
    """That gap, mostly its part across the course, over the width: 0 for a lap, and over 1 for two survey lines."""
    points = _centred(spans)
    axis = np.angle((points**2).mean(axis=1)) / 2
    gap = spans.change(spans.tracks.y) + 1j * spans.change(spans.tracks.x)
    return _distance(gap, axis) / _width(spans)


def elongation(spans: Spans) -> Floats:
    """Half its length over its width: about 2 for a circle, and far more for an out-and-back."""
    return spans.change(spans.odometer) / 2 / _width(spans)


def veer(spans: Spans) -> Floats:
    """The angle between the first and last headings, whatever lay between."""
    return np.abs(wrap_angle(net_turn(spans)))


def lap_share(spans: Spans) -> Floats:
    """Its length as a share of the lap that ended where it begins; 0 if none did."""
    before = spans.passes(-1)
    return np.where(before >= 0, spans.change(spans.odometer) / _lap(spans, before), 0.0)


def retrace(spans: Spans) -> Floats:
    """The furthest that it strays from the lap before, as a share of that lap's length, drift aside; 1 if none."""
    before = spans.passes(-1)
    error, has_lap = np.ones(len(spans)), before >= 0
    spans, before = spans.select(has_lap), before[has_lap]
    stray = np.minimum(_stray(spans, before), _stray(spans, _in_phase(spans, before)))
    error[has_lap] = np.minimum(stray / _lap(spans, before), 1.0)
    return error


def repeat_error(spans: Spans) -> Floats:
    """Its mean distance from the lap before or the lap after, as a share of its width; 1 at most."""
    error = np.ones(len(spans))
    for other in (spans.passes(-1), spans.passes(1)):
        length = spans.change(spans.odometer)
        room = spans.odometer[spans.tracks.offsets[spans.tracks.owner[spans.first] + 1] - 1] - spans.odometer[other]
        comparable = (other >= 0) & (np.abs(_lap(spans, other) - length) < 0.15 * length) & (room > 0.9 * length)
        distance = _size(spans, other, _gaps(spans, other)).mean(axis=1)
        error = np.where(comparable, np.minimum(error, distance / _width(spans)), error)
    return error


def _stray(spans: Spans, others: Ints) -> Floats:
    gaps = _gaps(spans, others)
    return _size(spans, others, gaps - gaps[:, :1]).max(axis=1, initial=0.0)


def _in_phase(spans: Spans, others: Ints) -> Ints:
    """Move each start on the other lap until the turns agree, since wind along the legs carries them out of step."""
    tracks = spans.tracks
    gaps, courses = _gaps(spans, others), np.exp(1j * tracks.heading[_along(spans, others)])
    courses -= courses.mean(axis=1, keepdims=True)
    shift = (gaps * courses.conj()).real.sum(axis=1) / ((np.abs(courses) ** 2).sum(axis=1) + 1e-9)
    most = _lap(spans, others) * _MOST_SHIFT
    moved = np.searchsorted(spans.odometer, spans.odometer[others] + shift.clip(-most, most))
    return moved.clip(tracks.offsets[tracks.owner[spans.first]], spans.first)


def _lap(spans: Spans, others: Ints) -> Floats:
    return np.maximum(np.abs(spans.odometer[spans.first] - spans.odometer[others]), 1e-9)


def _along(spans: Spans, starts: Ints) -> Ints:
    """For each span, the samples at each phase of its length beyond these starts, as far as its track goes."""
    tracks = spans.tracks
    distances = spans.odometer[starts, None] + spans.change(spans.odometer)[:, None] * _PHASES
    ends = tracks.offsets[tracks.owner[spans.first] + 1] - 1
    return np.minimum(np.searchsorted(spans.odometer, distances), ends[:, None])


def _points(spans: Spans, starts: Ints) -> NDArray[np.complex128]:
    """Those samples as north + i east, so that a heading is an argument."""
    samples = _along(spans, starts)
    return spans.tracks.y[samples] + 1j * spans.tracks.x[samples]


def _gaps(spans: Spans, others: Ints) -> NDArray[np.complex128]:
    return _points(spans, spans.first) - _points(spans, others)


def _size(spans: Spans, others: Ints, gaps: NDArray[np.complex128]) -> Floats:
    return _distance(gaps, spans.tracks.heading[_along(spans, others)])


def _distance(gaps: NDArray[np.complex128], course: Floats) -> Floats:
    """Distance along a course counts for less, so that laps of unequal length still agree."""
    relative = gaps * np.exp(-1j * course)
    return np.hypot(0.4 * relative.real, relative.imag)


def _centred(spans: Spans) -> NDArray[np.complex128]:
    points = _points(spans, spans.first)[:, :-1]
    return points - points.mean(axis=1, keepdims=True)


def _width(spans: Spans) -> Floats:
    """From the spread of the course across its longest axis."""
    points = _centred(spans)
    least_variance = ((np.abs(points) ** 2).mean(axis=1) - np.abs((points**2).mean(axis=1))) / 2
    return 2.5 * np.sqrt(np.maximum(least_variance, 1e-9))


def functions() -> Iterator[Function]:
    yield Function("veer", "feature", veer, ANGLE)
    for feature in (closure, creep, elongation):
        yield Function(feature.__name__, "feature", feature, NUMBER)
    for feature in (lap_share, retrace, repeat_error):
        yield Function(feature.__name__, "feature", feature, NUMBER, contextual=True)
