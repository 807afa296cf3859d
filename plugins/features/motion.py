"""Features of one track's own motion. Each docstring is the feature's definition."""

from collections.abc import Iterator

import numpy as np

from skygram.engine.api import ACCELERATION, ANGLE, LENGTH, NUMBER, SPEED, TIME, TURN_RATE, Floats, Function, Spans

_PARTS = np.linspace(0, 1, 15)
"""Turning is compared between this many parts of a span, which noise disturbs less than single samples."""


def duration(spans: Spans) -> Floats:
    """How long the node lasts."""
    return spans.duration


def begin(spans: Spans) -> Floats:
    """When it begins, on the recording's clock."""
    return spans.tracks.time[spans.first]


def end(spans: Spans) -> Floats:
    """When it ends."""
    return spans.tracks.time[spans.last]


def last_seen(spans: Spans) -> Floats:
    """Whether its track ends as it does."""
    tracks = spans.tracks
    return (spans.last == tracks.offsets[tracks.owner[spans.last] + 1] - 1).astype(float)


def length(spans: Spans) -> Floats:
    """The distance along the track."""
    return speed(spans) * spans.duration


def speed(spans: Spans) -> Floats:
    """Mean speed over the ground."""
    return spans.mean("speed", lambda: spans.tracks.speed)


def initial_speed(spans: Spans) -> Floats:
    """Speed at the begin."""
    return spans.tracks.speed[spans.first]


def final_speed(spans: Spans) -> Floats:
    """Speed at the end."""
    return spans.tracks.speed[spans.last]


def peak_speed(spans: Spans) -> Floats:
    """The greatest speed."""
    return -spans.least(-spans.tracks.speed)


def speed_band(spans: Spans) -> Floats:
    """The greatest speed less the least."""
    return peak_speed(spans) - spans.least(spans.tracks.speed)


def altitude(spans: Spans) -> Floats:
    """Mean height above the datum."""
    return spans.mean("z", lambda: spans.tracks.z)


def initial_altitude(spans: Spans) -> Floats:
    """Height at the begin."""
    return spans.tracks.z[spans.first]


def final_altitude(spans: Spans) -> Floats:
    """Height at the end."""
    return spans.tracks.z[spans.last]


def height_band(spans: Spans) -> Floats:
    """The greatest height less the least."""
    return -spans.least(-spans.tracks.z) - spans.least(spans.tracks.z)


def climb(spans: Spans) -> Floats:
    """Height gained; negative in a descent."""
    return spans.change(spans.tracks.z)


def climb_rate(spans: Spans) -> Floats:
    """Height gained in each second."""
    return climb(spans) / _seconds(spans)


def net_turn(spans: Spans) -> Floats:
    """The change of heading, positive to the right. Two laps make 720 degrees."""
    return spans.change(spans.tracks.heading)


def turned(spans: Spans) -> Floats:
    """The size of `net_turn`."""
    return np.abs(net_turn(spans))


def total_turn(spans: Spans) -> Floats:
    """All turning, left and right added together."""
    return spans.total("turning", lambda: _turning(spans))


def turn_rate(spans: Spans) -> Floats:
    """`total_turn` in each second."""
    return total_turn(spans) / _seconds(spans)


def steadiness(spans: Spans) -> Floats:
    """How evenly the turning is spread: 1 for an arc, and the share of time spent turning for a polygon."""
    samples = spans.first[:, None] + np.rint(_PARTS * (spans.last - spans.first)[:, None]).astype(np.int64)
    turns, steps = np.diff(spans.tracks.heading[samples]), np.diff(samples)
    squares = (turns**2 / np.maximum(steps, 1)).sum(axis=1) * steps.sum(axis=1)
    return net_turn(spans) ** 2 / np.maximum(squares, 1e-12)


def load(spans: Spans) -> Floats:
    """Mean sideways acceleration."""
    return spans.mean("load", lambda: _turning(spans) * spans.tracks.speed) / spans.tracks.step


def straightness(spans: Spans) -> Floats:
    """The distance from begin to end as a share of `length`: 1 for a line, 0 for a closed course."""
    tracks = spans.tracks
    chord = np.hypot(spans.change(tracks.x), spans.change(tracks.y))
    return np.minimum(chord / np.maximum(spans.change(spans.odometer), 1e-9), 1.0)


def _seconds(spans: Spans) -> Floats:
    return np.maximum(spans.duration, spans.tracks.step)


def _turning(spans: Spans) -> Floats:
    heading = spans.tracks.heading
    return np.abs(np.diff(heading, append=heading[-1]))


def functions() -> Iterator[Function]:
    whole = {
        TIME: (duration, begin, end),
        LENGTH: (length, initial_altitude, final_altitude, height_band, climb),
        SPEED: (initial_speed, final_speed, peak_speed, speed_band),
        ANGLE: (net_turn, turned, total_turn),
    }
    throughout = {
        LENGTH: (altitude,),
        SPEED: (speed, climb_rate),
        TURN_RATE: (turn_rate,),
        ACCELERATION: (load,),
        NUMBER: (straightness, steadiness),
    }
    yield Function("last_seen", "feature", last_seen, contextual=True)
    for table in (whole, throughout):
        for dimension, features in table.items():
            for feature in features:
                yield Function(feature.__name__, "feature", feature, dimension, throughout=table is throughout)
