"""Reading the IGC logs of gliders' flight recorders."""

import re
from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl

from skygram.engine.api import Recording, Source
from skygram.plugins.formats.dates import DAY
from skygram.plugins.formats.notes import Notes
from skygram.plugins.formats.reports import file_stem, labelled, recording_of

_FIX = (
    r"^B(?<hour>[012]\d)(?<minute>[0-5]\d)(?<second>[0-6]\d)"
    r"(?<y>\d\d)(?<y_minutes>\d{5})(?<y_side>[NS])(?<x>\d{3})(?<x_minutes>\d{5})(?<x_side>[EW])"
    r"(?<validity>[AV])(?<pressure>[-\d]\d{4})(?<satellite>[-\d]\d{4})"
)


def read(source: Source) -> Recording:
    source.check_size(megabytes=20)
    notes = Notes()
    text = source.content.decode(errors="replace")
    records = pl.Series(re.findall(r"(?<![^\r\n])B[^\r\n]*", text), dtype=pl.String)
    fixes = records.str.extract_groups(_FIX).struct.unnest().drop_nulls()
    notes.dropped(len(records) - len(fixes), "B record", "that cannot be read, being damaged or truncated")
    if fixes.is_empty():
        raise source.error("this IGC file holds no B record with a position")
    # V means no fix in three dimensions. Some recorders write it throughout, and then it tells nothing.
    if len(valid := fixes.filter(validity="A")):
        notes.dropped(len(fixes) - len(valid), "report", "that the recorder marked as having no fix")
        fixes = valid
    seconds = fixes.select(3600 * _number("hour") + 60 * _number("minute") + _number("second")).to_series().to_numpy()
    time, epoch = np.unwrap(seconds, period=DAY), _date(text)
    if epoch is None:
        notes.append("The header gives no date, so times are seconds after midnight UTC.")
    else:
        time, epoch = time - time.min(), epoch + timedelta(seconds=time.min())
    height = "satellite" if (fixes["satellite"] != "00000").any() else "pressure"
    reports = fixes.select(time=time, x=_degrees("x"), y=_degrees("y"), z=_number(height))
    labels = {key: _header(text, code) for key, code in (("CallSign", "CID"), ("Pilot", "PLT"), ("Name", "GTY"))}
    labels |= {"Registration": _header(text, "GID"), "Type": "Air"}
    track_id = labels["Registration"] or labels["CallSign"] or file_stem(source)
    return recording_of(labelled(reports, track_id, labels), source, notes, epoch=epoch)


def _number(name: str) -> pl.Expr:
    return pl.col(name).cast(pl.Float64, strict=False)


def _degrees(axis: str) -> pl.Expr:
    angle = _number(axis) + _number(f"{axis}_minutes") / 60_000
    return pl.when(pl.col(f"{axis}_side").is_in(["S", "W"])).then(-angle).otherwise(angle)


def _header(text: str, code: str) -> str | None:
    found = re.search(rf"[\r\n]H[FOP]{code}[^:\r\n]{{0,40}}:([^\r\n]*)", text)
    value = found[1].strip() if found else ""
    return None if value.lower() in ("", "nkn", "nil", "none", "not set", "undefined", "unknown") else value


def _date(text: str) -> datetime | None:
    found = re.search(r"H[FOP]DTE(?:DATE: *)?(\d{6})", text, re.IGNORECASE)
    try:
        return datetime.strptime(found[1] if found else "", "%d%m%y").replace(tzinfo=UTC)
    except ValueError:
        return None
