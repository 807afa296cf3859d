"""ADS-B, as a network of ground receivers logs it."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from skygram.engine.api import Floats, Plane, Recording, Sighting, Track, number
from skygram.plugins.sensors.reports import Path, coordinates, errors, fresh_numbers, spells

_HEIGHT_STEP = 7.62
"""Heights are sent in steps of 25 ft."""
_OUTLIER_SIZE = 3000.0


def adsb(recording: Recording, parameters: Mapping[str, Any], rng: np.random.Generator) -> Iterator[Sighting]:
    """Each aircraft sends an address and its callsign, but no side or type. Nothing else transmits."""
    plane = Plane.around(recording)
    period = number(parameters, "adsb_period", positive=True)
    dropout = number(parameters, "adsb_dropout_share", most=1), number(parameters, "adsb_dropout")
    addresses = fresh_numbers(rng, 1 << 24)
    for track in recording.tracks:
        if track.kind != "aircraft":
            continue
        path = Path(track, plane)
        time = path.beats(period)
        time = np.unique(np.round(time + rng.uniform(0, 0.9 * period, len(time)), 2))
        time = time[(time <= track.time[-1]) & ~spells(time, *dropout, rng)]
        if len(time):
            address = f"{next(addresses):06x}"
            callsign = track.properties.get("CallSign")
            labels = {"ICAO24": address} | ({"CallSign": callsign} if callsign else {})
            position = coordinates(_received(path, time, parameters, rng), plane)
            yield Sighting(Track(address, time, position, name=callsign, properties=labels), track.id)


def _received(path: Path, time: Floats, parameters: Mapping[str, Any], rng: np.random.Generator) -> Floats:
    count = len(time)
    noise = number(parameters, "adsb_noise")
    points = path.at(time + rng.normal(0, number(parameters, "adsb_jitter"), count)) + errors(count, noise, 0, rng)
    points[:, 2] = np.rint(points[:, 2] / _HEIGHT_STEP) * _HEIGHT_STEP
    wild = rng.random(count) < number(parameters, "adsb_outliers", most=1)
    points[wild] += errors(int(wild.sum()), _OUTLIER_SIZE, _OUTLIER_SIZE / 10, rng)
    stale = rng.random(count) < number(parameters, "adsb_stale", most=1)
    return points[np.maximum.accumulate(np.where(stale, 0, np.arange(count)))]
