"""Writing a recording as one table, in order of time."""

import polars as pl

from skygram.engine.api import Recording
from skygram.plugins.formats.dates import ISO, moments
from skygram.plugins.formats.labels import properties_to_write
from skygram.plugins.formats.numbers import decimals
from skygram.plugins.formats.reports import reports_of
from skygram.plugins.formats.tables.columns import LABELS
from skygram.plugins.formats.tables.text import FORMULA


def write_csv(recording: Recording) -> bytes:
    return _delimited(recording, ",")


def write_tsv(recording: Recording) -> bytes:
    return _delimited(recording, "\t")


def table_of(recording: Recording, guard_formulas: bool = False) -> pl.DataFrame:
    """A row for each report, with its track's labels. A column that would be empty is left out."""
    tracks = recording.tracks
    labels = [properties_to_write(track) | {"Color": track.side} for track in tracks]
    texts = {role: [known.get(key) for known in labels] for role, key in LABELS.items()}
    ids = [track.id for track in tracks]
    stated = {"id": ids} | {role: cells for role, cells in texts.items() if any(cells)}
    described = pl.DataFrame(stated, schema=dict.fromkeys(stated, pl.String))
    described = described.with_columns(pl.all().str.replace(f"^({FORMULA})", "'$1")) if guard_formulas else described
    reports = reports_of(recording)
    if any(track.removed is not None for track in tracks):
        removed = pl.lit(pl.Series([track.removed for track in tracks], dtype=pl.Float64)).gather("owner")
        is_last = pl.col("owner").is_last_distinct()
        reports = reports.with_columns(removed_after_s=pl.when(is_last).then(removed - pl.col("time")))
    reports = reports.sort("time", maintain_order=True)
    described = described[reports["owner"]]
    place = {"lat": "y", "lon": "x", "alt_m": "z"} if recording.geographic else {"x_m": "x", "y_m": "y", "z_m": "z"}
    return reports.select(
        moments(pl.col("time"), recording.epoch).alias("time") if recording.epoch else "time",
        described["id"],
        *(pl.col(axis).alias(header) for header, axis in place.items() if reports[axis].count() or axis != "z"),
        *described.drop("id"),
        pl.col("^removed_after_s$"),
    )


def _delimited(recording: Recording, separator: str) -> bytes:
    table = table_of(recording, guard_formulas=True)
    places = {"time": 6, "lat": 7, "lon": 7, "removed_after_s": 6}
    floats = (name for name, dtype in table.schema.items() if dtype == pl.Float64)
    rounded = table.with_columns(decimals(pl.col(name), places.get(name, 3)) for name in floats)
    return rounded.write_csv(separator=separator, datetime_format=ISO).encode()
