"""Turning a table's cells into seconds, degrees and metres."""

import math
from types import MappingProxyType

import numpy as np
import polars as pl

from skygram.engine.api import LENGTH, UNITS, Source
from skygram.plugins.formats import dates, numbers
from skygram.plugins.formats.notes import Notes
from skygram.plugins.formats.tables.columns import Layout

_SECONDS = MappingProxyType({"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0, "min": 60.0, "h": 3600.0, "day": 86_400.0})
_COUNT = r"^[-+]?[^:/T-]*(?:[eE]-\d+)?$"
"""A cell with none of the marks of a date."""
_UNIX = (1e8, 1e10)
"""Seconds in this range are a Unix time between 1973 and 2286. No other unit's range overlaps it."""
_DIGITS_OF_DATES = (1.9e13, 2.2e13)
"""Numbers such as 20260324100010."""
_SPREADSHEET_DAYS = (25_569, 73_050)
"""A spreadsheet's numbers for 1970 and 2100."""


class Cells:
    """The columns of a table by role, each as a program typed it or as text. An unreadable cell becomes null."""

    def __init__(self, table: pl.DataFrame, layout: Layout, source: Source, notes: Notes) -> None:
        self._table, self._layout, self._source, self._notes = table, layout, source, notes

    def angle(self, role: str) -> pl.Series:
        cells = self._table[role]
        angles = numbers.degrees(cells) if cells.dtype == pl.String else cells.cast(pl.Float64)
        return angles * (180 / math.pi) if role in self._layout and self._layout[role].unit == "rad" else angles

    def length(self, role: str, quantity: str) -> pl.Series:
        column = self._layout[role]
        size, dimension = UNITS.get(column.unit or "", (math.nan, None))
        if dimension != LENGTH:
            raise self._source.error(
                f"column '{column.header}' does not say whether it is in feet or metres",
                hint=f"Say which with --unit {quantity}=ft or --unit {quantity}=m.",
            )
        return self.number(role).cast(pl.Float64) * size

    def number(self, role: str) -> pl.Series:
        cells = self._table[role]
        if cells.dtype != pl.String:
            return cells
        whole = cells.cast(pl.Int64, strict=False)
        if whole.null_count() == cells.null_count():
            return whole
        if not self._has_commas():
            floats = cells.cast(pl.Float64, strict=False)
            if floats.null_count() == cells.null_count():
                return floats
        return numbers.plain(cells, self._decimal_mark(role)).cast(pl.Float64, strict=False)

    def time(self, role: str) -> pl.Series:
        """Datetimes in UTC, or plain seconds."""
        cells = self._table[role]
        if cells.dtype == pl.Duration:
            return cells.dt.total_microseconds() / 1e6
        if cells.dtype == pl.Datetime:
            return dates.in_utc(cells, self._source, self._notes)
        if cells.dtype.is_numeric():
            return self._counted_time(role)
        sample = cells.drop_nulls().head(100)
        if _mostly(dates.clock_seconds(sample).is_not_null()):
            return self._clock_time(cells)
        if _mostly(sample.str.contains(_COUNT)) and not self._source.reading.time_format:
            return self._counted_time(role)
        return dates.dates(cells, self._source, self._notes)

    def _clock_time(self, cells: pl.Series) -> pl.Series:
        if "date" not in self._layout:
            return pl.Series(dates.across_midnight(dates.clock_seconds(cells).to_numpy()), nan_to_null=True)
        day = self._table["date"].cast(pl.String)
        zone = self._table["zone"].cast(pl.String).fill_null("") if "zone" in self._layout else ""
        return dates.dates(day + " " + cells + zone, self._source, self._notes)

    def _counted_time(self, role: str) -> pl.Series:
        """A number's size tells plain seconds from the ways of counting a date."""
        counts, column = self.number(role), self._layout[role]
        known = counts.cast(pl.Float64).drop_nulls().to_numpy()
        known = known[np.abs(known) < 1e19]
        typical = abs(float(np.median(known))) if len(known) else 0.0
        unix = [unit for unit in _SECONDS if _within(typical * _SECONDS[unit], _UNIX)]
        unit = column.unit or next((unit for unit in unix if _SECONDS[unit] <= 1), "s")
        if unit not in _SECONDS:
            raise self._source.error(f"column '{column.header}' holds times, and '{unit}' is not a unit of time")
        if _within(typical, _DIGITS_OF_DATES) and column.unit is None:
            return dates.dates(self._table[role].cast(pl.String), self._source, self._notes)
        if _within(typical, _SPREADSHEET_DAYS) and unit == "day":
            local = _instants((counts - _SPREADSHEET_DAYS[0]) * 86_400.0, "s").dt.round("1ms")
            return dates.in_utc(local, self._source, self._notes)
        if _within(typical, _SPREADSHEET_DAYS) and column.unit is None and 0 < np.ptp(known) < 1:
            raise self._source.error(
                f"column '{column.header}' could hold seconds, or a spreadsheet's dates",
                hint="Say which with --unit time=s or --unit time=day.",
            )
        return _instants(counts, unit) if unit in unix else counts.cast(pl.Float64) * _SECONDS[unit]

    def _texts(self, *roles: str) -> list[pl.Series]:
        return [self._table[role] for role in roles if self._table.schema.get(role) == pl.String]

    def _has_commas(self) -> bool:
        texts = self._texts("lat", "lon", "x", "y", "height")
        return any(cells.str.contains(",", literal=True).any() for cells in texts)

    def _decimal_mark(self, role: str) -> str:
        """The column's own cells decide, and then the rest of the table's. An angle's digits are never grouped."""
        for other in (role, "lat", "lon", "x", "y", "height"):
            for cells in self._texts(other):
                if mark := numbers.decimal_mark(cells.drop_nulls().head(10_000), other not in ("lat", "lon")):
                    return mark
        unsure = self._table.filter(pl.col(role).str.contains(r"^[-+]?\d+,\d{3}$"))
        if unsure.is_empty():
            return "."
        raise self._source.error(
            f"the comma in '{unsure[role][0]}' could be a decimal mark or group thousands",
            unsure["line"][0],
            "Save the table with decimal points and no grouping of digits.",
        )


def _instants(counts: pl.Series, unit: str) -> pl.Series:
    """Counts since 1970. Nanoseconds are divided as integers, since a float cannot hold them."""
    if unit == "ns":
        microseconds = counts // 1000
    else:
        microseconds = (counts.cast(pl.Float64) * round(1e6 * _SECONDS[unit])).round()
    return dates.plausible(microseconds.cast(pl.Int64, strict=False).cast(pl.Datetime("us")))


def _within(number: float, bounds: tuple[float, float]) -> bool:
    return bounds[0] <= number < bounds[1]


def _mostly(flags: pl.Series) -> bool:
    return 2 * flags.sum() > len(flags)
