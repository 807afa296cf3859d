"""Turning a table's cells into seconds, degrees and metres."""

import math
from types import MappingProxyType

import polars as pl

from skygram.engine.api import LENGTH, UNITS, Source
from skygram.plugins.formats import dates, numbers
from skygram.plugins.formats.notes import Notes
from skygram.plugins.formats.tables.columns import Layout

_SECONDS = MappingProxyType({"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0, "min": 60.0, "h": 3600.0, "day": 86_400.0})
_UNIX = (1e8, 1e10)
"""Seconds in this range are a Unix time between 1973 and 2286. No other unit's range overlaps it."""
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
        if _mostly(dates.clock_seconds(sample).is_not_null()) or _mostly(sample.str.contains(r"(?i)^[\d:.,]+ ?[ap]m$")):
            if "date" not in self._layout:
                return pl.Series(dates.across_midnight(dates.clock_seconds(cells).to_numpy()), nan_to_null=True)
            zone = self._table["zone"].fill_null("") if "zone" in self._layout else ""
            cells = self._table["date"] + " " + cells + zone
        elif not self._source.reading.time_format and _mostly(
            sample.str.contains(r"^[-+\u2212]?[^:/T-]*(?:[eE]-\d+)?$")
        ):
            return self._counted_time(role)
        return dates.dates(cells, self._source, self._notes)

    def _counted_time(self, role: str) -> pl.Series:
        counts, column = self.number(role), self._layout[role]
        typical = abs(counts.cast(pl.Float64).fill_nan(None).to_frame().select(pl.first().median()).item() or 0.0)
        unix = (unit for unit in ("s", "ms", "us", "ns") if _UNIX[0] <= typical * _SECONDS[unit] < _UNIX[1])
        unit = column.unit or next(unix, "s")
        if unit not in _SECONDS:
            raise self._source.error(f"column '{column.header}' holds times, and '{unit}' is not a unit of time")
        if _SPREADSHEET_DAYS[0] < typical < _SPREADSHEET_DAYS[1]:
            if unit == "day":
                milliseconds = ((counts - _SPREADSHEET_DAYS[0]) * 86_400_000.0).round().cast(pl.Int64, strict=False)
                return dates.in_utc(milliseconds.cast(pl.Datetime("ms")), self._source, self._notes)
            if column.unit is None and 0 < counts.to_frame().select(pl.first().max() - pl.first().min()).item() < 1:
                raise self._source.error(
                    f"column '{column.header}' could hold seconds, or a spreadsheet's dates",
                    hint="Say which with --unit time=s or --unit time=day.",
                )
        if not _UNIX[0] <= typical * _SECONDS[unit] < _UNIX[1]:
            return counts.cast(pl.Float64) * _SECONDS[unit]
        # A float cannot hold a count of nanoseconds since 1970.
        microseconds = (
            counts // 1000 if unit == "ns" else (counts.cast(pl.Float64) * round(1e6 * _SECONDS[unit])).round()
        )
        return dates.plausible(microseconds.cast(pl.Int64, strict=False).cast(pl.Datetime("us")))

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


def _mostly(flags: pl.Series) -> bool:
    return 2 * flags.sum() > len(flags)
