"""Dates and clock times as people and programs spell them."""

import re
from datetime import UTC, datetime

import numpy as np
import polars as pl

from skygram.engine.api import Floats, Source
from skygram.plugins.formats.notes import Notes

DAY = 86_400
ISO = "%Y-%m-%dT%H:%M:%S%.fZ"
_YEARS = (1000, 9000)
"""Wide enough for any recording, and far enough inside what Python holds that no arithmetic overflows."""
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = r"(?<hour>\d\d?):(?<minute>\d\d?)(?::(?<second>\d\d?(?:[.,]\d+)?))?\s*(?<half>[ap]m)?"
_ZONE = r"(?<zone>(?:z|utc|gmt)?(?:(?<sign>[-+])(?<zone_hours>\d\d?):?(?<zone_minutes>\d\d)?)?)"
_DATE = (
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+)?"
    r"(?<first>\d{1,4}|[a-z]{3,9})(?<mark>[-/. ])\s*(?<middle>\d\d?|[a-z]{3,9})[-/., ]\s*(?<last>\d{1,4})"
)
_MOMENT = rf"^{_DATE}(?:t|,?\s+|_){_CLOCK}\s*{_ZONE}$"
_COMPACT = r"^(\d{4})(\d\d)(\d\d)[t _]?(\d\d):?(\d\d):?(\d\d)"
_WHEN = pl.Datetime("us")


def instant(text: str) -> datetime | None:
    """One ISO date, which need not be padded with zeros. Without a zone it is UTC."""
    padded = re.sub(r"(?<=[-T: ])(\d)(?!\d)", r"0\1", text.strip())
    try:
        moment = datetime.fromisoformat(padded)
    except ValueError:
        return None
    if not _YEARS[0] <= moment.year <= _YEARS[1]:
        return None
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def dates(cells: pl.Series, source: Source, notes: Notes) -> pl.Series:
    """Each cell's instant in UTC, or null where it is not a date with a time."""
    if pattern := source.reading.time_format:
        try:
            return in_utc(cells.str.to_datetime(pattern, time_unit="us", strict=False), source, notes)
        except pl.exceptions.PolarsError as error:
            raise source.error(f"--time-format '{pattern}' cannot be used: {str(error).splitlines()[0]}") from None
    usual = cells.str.to_datetime(ISO, time_unit="us", strict=False).dt.replace_time_zone(None)
    if usual.null_count() > cells.null_count():
        spellings = cells.drop_nulls().unique(maintain_order=True)
        usual = cells.replace_strict(spellings, _spelled(spellings, source, notes), default=None, return_dtype=_WHEN)
    return plausible(usual)


def moments(seconds: pl.Expr, epoch: datetime) -> pl.Expr:
    """The instants so many seconds after an epoch."""
    since = pl.duration(microseconds=(seconds * 1e6).round().cast(pl.Int64))
    return pl.lit(epoch.astimezone(UTC), pl.Datetime("us", "UTC")) + since


def plausible(instants: pl.Series) -> pl.Series:
    """Null for the instants that lie outside the years that are read."""
    first, last = ((year - 1970) * 365.25 * DAY * 1e6 for year in _YEARS)
    sane = instants.to_physical().is_between(first, last)
    return instants.zip_with(sane.fill_null(False), instants.clear(len(instants)))


def in_utc(instants: pl.Series, source: Source, notes: Notes) -> pl.Series:
    """Datetimes as UTC with no zone attached. Those that have none are in the zone that the user gave."""
    instants = plausible(instants.dt.cast_time_unit("us"))
    zone = source.reading.time_zone
    if getattr(instants.dtype, "time_zone", None) is None:
        if zone is None:
            notes.append("Dates with no zone were taken as UTC. Use --time-zone if they are not.")
            return instants
        if offset := re.fullmatch(r"(?i)(?:UTC|GMT)?([-+])(\d\d?):?(\d\d)?", zone):
            minutes = (60 * int(offset[2]) + int(offset[3] or 0)) * (-1 if offset[1] == "-" else 1)
            return instants.dt.offset_by(f"{-minutes}m")
        try:
            instants = instants.dt.replace_time_zone(zone)
        except pl.exceptions.PolarsError as error:
            raise source.error(
                f"the dates cannot be placed in the zone '{zone}': it is unknown, or its clocks change among them",
                hint="Give --time-zone a name such as Europe/Paris, or an offset such as +02:00.",
            ) from error
    return instants.dt.convert_time_zone("UTC").dt.replace_time_zone(None)


def clock_seconds(cells: pl.Series) -> pl.Series:
    """Seconds after midnight of times such as `23:59:58.5`, or null."""
    parts = cells.str.to_lowercase().str.extract_groups(rf"^{_CLOCK}\s*(?:z|utc)?$").struct.unnest()
    return parts.select(pl.when(pl.col("second").is_not_null()).then(_seconds_of_day())).to_series()


def across_midnight(seconds: Floats) -> Floats:
    """Times of day in any order, made to run on past midnight. The log is taken to start after its longest pause."""
    known = np.unique(seconds[np.isfinite(seconds)])
    if not len(known) or known[-1] >= DAY:
        return seconds
    start = known[np.diff(known, prepend=known[-1] - DAY).argmax()]
    return np.where(seconds < start, seconds + DAY, seconds)


def _spelled(spellings: pl.Series, source: Source, notes: Notes) -> pl.Series:
    text = spellings.str.strip_chars().str.to_lowercase().str.replace(_COMPACT, "$1-$2-$3 $4:$5:$6")
    parts = text.str.extract_groups(_MOMENT).struct.unnest().with_columns(spelling=spellings)
    offset = (_number("zone_hours") * 60 + _number("zone_minutes").fill_null(0)).fill_null(0)
    east = pl.when(pl.col("sign") == "-").then(-offset).otherwise(offset)
    since_midnight = pl.duration(microseconds=(_seconds_of_day() * 1e6).round().cast(pl.Int64, strict=False))
    instants = parts.select(_day(parts, source).cast(_WHEN) + since_midnight - pl.duration(minutes=east)).to_series()
    naive = (parts["zone"] == "").fill_null(False)
    return in_utc(instants, source, notes).zip_with(naive, instants) if naive.any() else instants


def _day(parts: pl.DataFrame, source: Source) -> pl.Expr:
    first, middle, last = _month_or_number("first"), _month_or_number("middle"), _number("last")
    year_first = pl.col("first").str.contains(r"^\d{4}$")
    month_first = pl.col("first").str.contains("^[a-z]")
    day_first = pl.col("middle").str.contains("^[a-z]") | (pl.col("mark") == ".")
    unsure = parts.filter(~year_first, ~month_first, ~day_first)
    if len(unsure) and not unsure.select((first > 12).any()).item():
        if not unsure.select((middle > 12).any() | (first == middle).all()).item():
            raise source.error(
                f"the date '{unsure['spelling'][0]}' could have its day or its month first",
                hint="Say which with --time-format, such as '%d/%m/%Y %H:%M:%S' or '%m/%d/%Y %H:%M:%S'.",
            )
        month_first = ~year_first & ~day_first
    year = pl.when(year_first).then(first).when(last < 70).then(last + 2000).when(last < 100).then(last + 1900)
    month = pl.when(month_first).then(first).otherwise(middle)
    day = pl.when(year_first).then(last).when(month_first).then(middle).otherwise(first)
    return pl.format("{}-{}-{}", year.otherwise(last), month, day).str.to_date("%Y-%m-%d", strict=False)


def _seconds_of_day() -> pl.Expr:
    hour, half = _number("hour"), pl.col("half")
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "pm"))
    second = pl.col("second").str.replace(",", ".", literal=True).cast(pl.Float64, strict=False).fill_null(0)
    return pl.when(_number("minute") < 60, second < 61).then(3600 * hour + 60 * _number("minute") + second)


def _number(name: str) -> pl.Expr:
    return pl.col(name).cast(pl.Int64, strict=False)


def _month_or_number(name: str) -> pl.Expr:
    month = pl.col(name).str.slice(0, 3).replace_strict(_MONTHS, range(1, 13), default=None, return_dtype=pl.Int64)
    return _number(name).fill_null(month)
