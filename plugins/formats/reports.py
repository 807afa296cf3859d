"""Recordings as one table of reports, and back: the common ground of the formats that are not ACMI."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import PurePath

import numpy as np
import polars as pl
from attrs import evolve

from skygram.engine.api import Recording, Source, Track
from skygram.plugins.formats.feeds import without_late_feeds
from skygram.plugins.formats.history import changes, lasting_labels, side_changes
from skygram.plugins.formats.labels import PROPERTIES, labelled_track
from skygram.plugins.formats.notes import Notes
from skygram.plugins.formats.samples import Samples, check_track_count, in_order, split

_LABELS = (*PROPERTIES, "Color", "Coalition")


def recording_of(
    reports: pl.DataFrame, source: Source, notes: Notes, geographic: bool = True, epoch: datetime | None = None
) -> Recording:
    """Make tracks of `id`, `time`, `x`, `y` and `z`, with any labels and `removed`. The rows' order does not matter.

    `time` is either a Datetime in UTC, or seconds after `epoch`.
    """
    starts_at_first_report = epoch is None
    if isinstance(reports.schema["time"], pl.Datetime):
        reports, epoch = _after_epoch(reports, epoch)
    reports = reports.with_columns(pl.col("id").str.normalize("NFC"))
    ids: list[str] = reports["id"].unique().sort().to_list()
    check_track_count(len(ids), source)
    owned = reports.with_columns(pl.col("x", "y", "z").cast(pl.Float64), owner=pl.col("id").cast(pl.Enum(ids)))
    owned = owned.with_columns(pl.col("owner").to_physical().cast(pl.Int64)).sort("owner", "time", "x", "y", "z")
    position = np.column_stack([owned[axis].to_numpy() for axis in "xyz"])
    samples = Samples(owned["owner"].to_numpy(), owned["time"].to_numpy(), position)
    samples = in_order(samples, geographic, source, notes)
    paths = split(without_late_feeds(samples, notes) if geographic else samples, source, notes)
    if not paths:
        raise source.error("this file holds no report with both a time and a position", hint=" ".join(notes) or None)
    history = _history(owned)
    labels, removals = lasting_labels(history, paths), _removals(owned)
    tracks = [
        labelled_track(ids[owner], time, place, labels.get(owner, {}), removals.get(owner))
        for owner, (time, place) in paths.items()
    ]
    tracks = sorted((_as_mover(track, geographic) for track in tracks), key=lambda track: track.time[0])
    events = sorted(side_changes(history, ids, notes), key=lambda event: event.time)
    recording = Recording(tuple(tracks), tuple(events), epoch, geographic, notes=tuple(dict.fromkeys(notes)))
    if epoch and starts_at_first_report:
        # The earliest rows may have been dropped: a receiver with no fix has no good date either.
        return recording.counted_from(epoch + timedelta(seconds=recording.begin))
    return recording


def reports_of(recording: Recording) -> pl.DataFrame:
    """Every sample, track by track: its track's index as `owner`, then `time`, `x`, `y` and `z` (null if unknown)."""
    tracks = recording.tracks
    x, y, z = np.concatenate([np.empty((0, 3)), *(track.position for track in tracks)]).T
    owner = np.repeat(np.arange(len(tracks)), [len(track.time) for track in tracks])
    time = np.concatenate([np.empty(0), *(track.time for track in tracks)])
    return pl.DataFrame({"owner": owner, "time": time, "x": x, "y": y, "z": z}, nan_to_null=True)


def labelled(reports: pl.DataFrame, track_id: str, labels: Mapping[str, str | None]) -> pl.DataFrame:
    """Give all of one object's reports its id and labels."""
    return reports.with_columns(pl.lit(text, pl.String).alias(key) for key, text in {"id": track_id, **labels}.items())


def file_stem(source: Source) -> str:
    """The id of a track that its file does not name."""
    return PurePath(source.name).name.partition(".")[0] or "1"


def distinct(names: Sequence[str]) -> list[str]:
    """The same names, with `#2`, `#3` and so on after those that repeat."""
    copy = pl.int_range(1, pl.len() + 1).over("name")
    numbered = pl.when(copy > 1).then(pl.format("{}#{}", "name", copy)).otherwise("name")
    return pl.DataFrame({"name": names}, schema={"name": pl.String}).select(numbered).to_series().to_list()


def _after_epoch(reports: pl.DataFrame, epoch: datetime | None) -> tuple[pl.DataFrame, datetime | None]:
    """Times are subtracted as integers, since a float cannot hold a date to the microsecond."""
    time = pl.col("time").dt.cast_time_unit("us").dt.replace_time_zone("UTC")
    if epoch is None:
        epoch = reports.select(time.min()).item()
    seconds = (time - pl.lit(epoch, pl.Datetime("us", "UTC"))).dt.total_microseconds()
    return reports.with_columns(time=reports.select(seconds).to_series().to_numpy() / 1e6), epoch


def _history(owned: pl.DataFrame) -> pl.DataFrame:
    schema = {"owner": pl.Int64, "key": pl.String, "value": pl.String, "time": pl.Float64}
    parts = [pl.DataFrame(schema=schema)]
    for key in (key for key in _LABELS if key in owned.columns):
        new = pl.col(key).ne_missing(pl.col(key).shift()) | pl.col("owner").ne_missing(pl.col("owner").shift())
        stated = owned.select("owner", key, "time").filter(new).drop_nulls()
        parts.append(stated.select("owner", key=pl.lit(key), value=pl.col(key).str.strip_chars(), time="time"))
    return changes(pl.concat(parts))


def _removals(owned: pl.DataFrame) -> dict[int, float]:
    """`removed` is the seconds from a track's last report until the object ceased to exist."""
    if "removed" not in owned.columns:
        return {}
    stated = owned.select("owner", pl.col("time") + pl.col("removed").clip(0, 1e9)).drop_nulls().drop_nans()
    return dict(stated.iter_rows())


def _as_mover(track: Track, geographic: bool) -> Track:
    """One report does not show that an untyped object stands still, and in a crowd people do stand."""
    if track.kind == "ground" and "Type" not in track.properties and (len(track.time) < 3 or not geographic):
        return evolve(track, kind="aircraft")
    return track
