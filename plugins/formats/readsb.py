"""Reading the traces of readsb and tar1090, which many ADS-B sites serve."""

from datetime import UTC, datetime
from typing import Any

import numpy as np
import polars as pl

from skygram.engine.api import UNITS, Recording, Source
from skygram.plugins.formats.notes import Notes
from skygram.plugins.formats.reports import file_stem, labelled, recording_of
from skygram.plugins.formats.stored import load_json

_DETAILS = 8
"""The place in an entry of the object that now and then gives the callsign."""


def read(source: Source) -> Recording:
    document, notes = load_json(source), Notes()
    try:
        entries = document["trace"]
        seconds, latitude, longitude = np.array([entry[:3] for entry in entries], dtype=float).reshape(-1, 3).T
        feet = np.array([None if entry[3] == "ground" else entry[3] for entry in entries], dtype=float)
        first = float(np.fmin.reduce(seconds, initial=np.inf))
        epoch = datetime.fromtimestamp(document["timestamp"] + first, UTC)
        columns = {"time": seconds - first, "x": longitude, "y": latitude, "z": feet * UNITS["ft"][0]}
        reports = pl.DataFrame(columns).with_columns(CallSign=pl.Series(map(_callsign, entries), dtype=pl.String))
    except (TypeError, ValueError, LookupError, OverflowError, OSError, pl.exceptions.PolarsError):
        raise source.error(
            "this JSON is not a readsb trace, or its trace is empty",
            hint='A trace has a "timestamp", and a "trace" of [seconds, latitude, longitude, feet, ...] entries.',
        ) from None
    labels = {"Registration": _text(document.get("r")), "Name": _text(document.get("t")), "Type": "Air"}
    labels["ICAO24"] = _text(document.get("icao"))
    track_id = labels["ICAO24"] or file_stem(source)
    return recording_of(labelled(reports, track_id, labels), source, notes, epoch=epoch)


def _callsign(entry: list[Any]) -> str | None:
    details = entry[_DETAILS] if len(entry) > _DETAILS else None
    return _text(details.get("flight")) if isinstance(details, dict) else None


def _text(value: object) -> str | None:
    return value.encode(errors="replace").decode() if isinstance(value, str) else None
