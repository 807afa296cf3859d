"""How well a span fits each kind of segment: least squares on heading, speed and height, from prefix sums."""

import numpy as np

from skygram.engine.api import Floats, Spans

_SCALES = {"heading": "heading_scale", "speed": "speed_scale", "z": "height_scale"}
_SLOPE = 0.7
"""The price of each signal that a segment lets change, so that the simplest kind wins a tie."""


def misfit_straight(spans: Spans) -> Floats:
    return _misfit(spans, free=())


def misfit_accelerate(spans: Spans) -> Floats:
    return _misfit(spans, free=("speed",))


def misfit_climb(spans: Spans) -> Floats:
    return _misfit(spans, free=("speed", "z"))


def misfit_turn(spans: Spans) -> Floats:
    """A drift slower than `least_turn_rate` is no turn, however far it goes."""
    parameters = spans.scene.parameters
    rate = np.abs(spans.change(spans.tracks.heading)) / np.maximum(spans.duration, spans.tracks.step)
    shortfall = np.maximum(1 - rate / parameters["least_turn_rate"], 0.0)
    return _misfit(spans, free=("heading", "speed", "z")) + shortfall**2 * spans.duration / parameters["memory"]


def _misfit(spans: Spans, free: tuple[str, ...]) -> Floats:
    """Residuals are correlated, so samples count once for each `memory` of time."""
    squares = np.zeros(len(spans))
    for signal in _SCALES:
        about_mean, explained = spans.derived(("fit", signal), lambda signal=signal: _fit(spans, signal))  # type: ignore[misc]
        squares += about_mean - explained if signal in free else about_mean
    return 0.5 * np.maximum(squares, 0.0) * spans.tracks.step / spans.scene.parameters["memory"] + _SLOPE * len(free)


def _fit(spans: Spans, signal: str) -> tuple[Floats, Floats]:
    """A signal's sum of squares about its mean, and how much of that a slope explains, in units of its scale."""
    tracks = spans.tracks
    starts = spans.scene.derived("starts", lambda: tracks.offsets[tracks.owner])

    def values() -> Floats:
        raw = getattr(tracks, signal)
        return (raw - raw[starts]) / spans.scene.parameters[_SCALES[signal]]

    count = np.maximum(spans.last - spans.first, 1).astype(float)
    total = spans.total(("y", signal), values)
    squares = spans.total(("yy", signal), lambda: values() ** 2)
    moment = spans.total(("ty", signal), lambda: values() * (np.arange(len(starts)) - starts))
    covariance = moment - total * (spans.first - starts[spans.first] + (count - 1) / 2)
    return squares - total**2 / count, covariance**2 / np.maximum(count * (count**2 - 1) / 12, 0.5)
