"""Writing ACMI 2.2."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC
from itertools import count

import numpy as np
import polars as pl

from skygram.engine.api import Recording, Track
from skygram.plugins.formats.acmi.events import event_values
from skygram.plugins.formats.acmi.replay import LOCAL_PLANE
from skygram.plugins.formats.acmi.version2 import LOCAL, NO_HEIGHT, OWN_ID
from skygram.plugins.formats.labels import COLOURS, properties_to_write
from skygram.plugins.formats.numbers import decimals
from skygram.plugins.formats.reports import reports_of

_UPDATE, _EVENT, _REMOVAL = range(3)
"""The order of a frame's lines: an event names objects that exist."""


def write(recording: Recording) -> bytes:
    file_ids = _file_ids(recording.tracks)
    happenings = [
        (event.time, _EVENT, f"0,Event={_escaped(value)}")
        for event in recording.events
        for value in event_values(event, file_ids)
    ]
    happenings += [
        (track.removed, _REMOVAL, f"-{file_ids[track.id]}") for track in recording.tracks if track.removed is not None
    ]
    others = pl.DataFrame(happenings, schema={"time": pl.Float64, "rank": pl.Int32, "text": pl.String}, orient="row")
    time = pl.col("time")
    lines = pl.concat([_updates(recording, file_ids), others]).with_columns(time.round(6))
    opens_frame = time.ne_missing(time.shift())
    framed = pl.when(opens_frame).then(pl.format("#{}\n{}", decimals(time, 6), "text")).otherwise("text")
    body = lines.sort("time", "rank", maintain_order=True).select(framed)
    return ("\n".join(_header(recording)) + "\n" + body.write_csv(include_header=False, quote_style="never")).encode()


def _header(recording: Recording) -> Iterator[str]:
    yield "FileType=text/acmi/tacview"
    yield "FileVersion=2.2"
    yield "0,DataRecorder=skygram"
    if recording.epoch:
        yield f"0,ReferenceTime={recording.epoch.astimezone(UTC).isoformat().replace('+00:00', 'Z')}"
    if recording.title:
        yield f"0,Title={_escaped(recording.title)}"
    if not recording.geographic:
        yield f"0,{LOCAL}=1"


def _updates(recording: Recording, file_ids: Mapping[str, str]) -> pl.DataFrame:
    reports = reports_of(recording)
    places = 7
    if not recording.geographic:
        longitude, latitude = LOCAL_PLANE.unproject(reports["x"].to_numpy(), reports["y"].to_numpy())
        reports, places = reports.with_columns(x=longitude, y=latitude), 9
    owner = pl.col("owner")
    ids = pl.Series([file_ids[track.id] for track in recording.tracks], dtype=pl.String)
    labels = pl.Series([_labels(track, file_ids) for track in recording.tracks], dtype=pl.String)
    # A missing height is left empty, which means unchanged; on a first line it would mean 0.
    height = pl.col("z").fill_null(
        pl.when(owner.is_first_distinct()).then(pl.col("z").drop_nulls().first().over(owner))
    )
    text = pl.format(
        "{},T={}|{}|{}{}",
        pl.lit(ids).gather(owner),
        decimals(pl.col("x"), places),
        decimals(pl.col("y"), places),
        decimals(height, 2).fill_null(""),
        pl.when(owner.is_first_distinct()).then(pl.lit(labels).gather(owner)).otherwise(pl.lit("")),
    )
    return reports.select("time", rank=pl.lit(_UPDATE, pl.Int32), text=text)


def _file_ids(tracks: Sequence[Track]) -> dict[str, str]:
    """Tacview needs distinct hexadecimal ids other than 0. A track keeps its own if it is one."""
    usable = {int(track.id, 16): track.id for track in tracks if re.fullmatch("[0-9A-Fa-f]{1,16}", track.id)}
    usable.pop(0, None)
    kept = set(usable.values())
    spare = (f"{number:x}" for number in count(0x5C000001) if number not in usable)
    return {track.id: track.id if track.id in kept else next(spare) for track in tracks}


def _labels(track: Track, file_ids: Mapping[str, str]) -> str:
    labels = properties_to_write(track)
    if "Parent" in labels:
        labels["Parent"] = file_ids.get(labels["Parent"], labels["Parent"])
    if track.side in COLOURS:
        labels["Color"] = track.side.title()
    elif track.side == "neutral":
        labels |= {"Color": "Green", "Coalition": "Neutrals"}
    elif track.side:
        labels["Coalition"] = track.side
    if file_ids[track.id] != track.id:
        labels[OWN_ID] = track.id
    if np.isnan(track.position[:, 2]).all():
        labels[NO_HEIGHT] = "1"
    return "".join(f",{key}={_escaped(text)}" for key, text in labels.items() if key.isalnum() and key != "T")


def _escaped(text: str) -> str:
    """ACMI cannot escape a backslash, so a space keeps a final one from swallowing the comma or line end after it."""
    escaped = re.sub(r"\r\n|[\r\n]", "\\\\\n", text).replace(",", "\\,")
    return escaped + " " * escaped.endswith("\\")
