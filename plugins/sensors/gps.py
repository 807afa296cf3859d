"""A GPS pod on each aircraft, as on an instrumented range."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from attrs import evolve

from skygram.engine.api import Floats, Plane, Recording, Sighting, number
from skygram.plugins.sensors.reports import Path, coordinates, errors, spells

_VERTICAL_DILUTION = 1.5
_DRIFT_TIME = 60.0


def gps(recording: Recording, parameters: Mapping[str, Any], rng: np.random.Generator) -> Iterator[Sighting]:
    """Aircraft keep their ids and labels. The range knows its own weapons and targets, so those stay exact."""
    plane = Plane.around(recording)
    period = number(parameters, "gps_period", positive=True)
    noise, drift = number(parameters, "gps_noise"), number(parameters, "gps_drift")
    dropout = number(parameters, "gps_dropout_share", most=1), number(parameters, "gps_dropout")
    for track in recording.tracks:
        if track.kind != "aircraft":
            yield Sighting(track, track.id)
            continue
        path = Path(track, plane)
        time = path.beats(period)
        time = time[~spells(time, *dropout, rng)]
        if len(time):
            error = errors(len(time), noise, _VERTICAL_DILUTION * noise, rng) + _drift(time, drift, rng)
            yield Sighting(evolve(track, time=time, position=coordinates(path.at(time) + error, plane)), track.id)


def _drift(time: Floats, size: float, rng: np.random.Generator) -> Floats:
    knots = np.arange(time[0], time[-1] + _DRIFT_TIME, _DRIFT_TIME)
    offsets = errors(len(knots), size, _VERTICAL_DILUTION * size, rng)
    return np.column_stack([np.interp(time, knots, column) for column in offsets.T])
