"""GeoJSON for maps: a feature for each track, with the time of each position in `coordTimes`."""

import json
from typing import Any

import numpy as np
import polars as pl
from attrs import evolve

from skygram.engine.api import InputError, Recording, Source, Track
from skygram.plugins.formats.dates import ISO, dates, moments
from skygram.plugins.formats.labels import PROPERTIES, properties_to_write
from skygram.plugins.formats.notes import Notes
from skygram.plugins.formats.reports import distinct, file_stem, labelled, recording_of
from skygram.plugins.formats.stored import heading_of, load_json, recording_from_heading


def write(recording: Recording) -> bytes:
    if not recording.geographic:
        raise InputError("GeoJSON holds latitude and longitude, and these tracks have only x and y")
    features = [_feature(track, recording) for track in recording.tracks]
    collection = {"type": "FeatureCollection", "skygram": heading_of(recording), "features": features}
    return json.dumps(collection, separators=(",", ":"), allow_nan=False).encode() + b"\n"


def read(source: Source) -> Recording:
    document, notes = load_json(source), Notes()
    try:
        stored = recording_from_heading(document["skygram"], source) if "skygram" in document else Recording(())
        features = document.get("features", [document])
        timed = [feature for feature in features if "coordTimes" in (feature["properties"] or ())]
        ids = distinct([str(feature.get("id", file_stem(source))) for feature in timed])
        reports = pl.concat([_reports(*pair, source, notes) for pair in zip(timed, ids, strict=True)])
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError, pl.exceptions.PolarsError):
        raise source.error(
            "this GeoJSON holds no track with times, or a damaged one",
            hint='A track is a line with the time of each of its positions in the property "coordTimes".',
        ) from None
    notes.dropped(len(features) - len(timed), "feature", "with no times")
    recording = recording_of(reports, source, notes, epoch=stored.epoch)
    return evolve(recording, events=stored.events, title=stored.title)


def _feature(track: Track, recording: Recording) -> dict[str, Any]:
    """A line is cut where it crosses the antimeridian, or maps would draw it round the world."""
    heights = pl.Series(track.position[:, 2], nan_to_null=True).forward_fill().backward_fill().to_numpy()
    places = np.column_stack([track.position[:, :2].round(7), heights.round(3)])[:, : 2 if np.isnan(heights[0]) else 3]
    cuts = np.flatnonzero(np.abs(np.diff(places[:, 0])) > 180) + 1
    lines = [line.tolist() for line in np.split(places, cuts)]
    if len(places) == 1:
        geometry = {"type": "Point", "coordinates": lines[0][0]}
    elif len(lines) == 1 or min(map(len, lines)) == 1:
        geometry = {"type": "LineString", "coordinates": places.tolist()}
    else:
        geometry = {"type": "MultiLineString", "coordinates": lines}
    seconds = pl.lit(pl.Series(track.time))
    times = pl.select(moments(seconds, recording.epoch).dt.to_string(ISO) if recording.epoch else seconds).to_series()
    removed = None if track.removed is None else float(track.removed - track.time[-1])
    properties = {"name": track.name, "kind": track.kind, "side": track.side, "removed_after_s": removed}
    described = properties | properties_to_write(track) | {"coordTimes": times.to_list()}
    return {"type": "Feature", "id": track.id, "geometry": geometry, "properties": described}


def _reports(feature: dict[str, Any], track_id: str, source: Source, notes: Notes) -> pl.DataFrame:
    geometry, properties = feature["geometry"], feature["properties"]
    coordinates, times = geometry["coordinates"], properties["coordTimes"]
    lines = {"Point": [[coordinates]], "LineString": [coordinates], "MultiLineString": coordinates}[geometry["type"]]
    x, y, z = np.array([[*place, None][:3] for line in lines for place in line], dtype=float).T
    times = [time for part in times for time in part] if isinstance(times[0], list) else times
    time = dates(pl.Series(times), source, notes) if isinstance(times[0], str) else pl.Series(times, dtype=pl.Float64)
    is_last = pl.int_range(pl.len()) == pl.len() - 1
    removed = pl.when(is_last).then(pl.lit(properties.get("removed_after_s"), pl.Float64))
    reports = pl.DataFrame({"time": time, "x": x, "y": y, "z": z}).with_columns(removed=removed)
    labels = {key: properties.get(key) for key in PROPERTIES} | {"Color": properties.get("side")}
    return labelled(reports, track_id, labels)
