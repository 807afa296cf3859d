"""From a table whose columns have their roles to a recording."""

from datetime import datetime

import polars as pl

from skygram.engine.api import Recording, Source
from skygram.plugins.formats import numbers
from skygram.plugins.formats.notes import Notes
from skygram.plugins.formats.reports import file_stem, recording_of
from skygram.plugins.formats.tables.cells import Cells
from skygram.plugins.formats.tables.columns import LABELS, Layout

MOST_ROWS = 30_000_000
_TOLERATED = 0.01
"""The share of rows that may be unreadable before the fault is taken to be the table's and not the rows'."""
_FASTEST = 3000.0
"""Metres a second. Rows that keep implying more are not one object's."""


def recording_from(
    table: pl.DataFrame, layout: Layout, source: Source, notes: Notes, epoch: datetime | None = None
) -> Recording:
    """`table` has a column named after each role of the layout, and each row's `line`."""
    if "position" in layout:
        pair = pl.col("position").cast(pl.String).str.extract_groups(r"^\(?([^,; ]+)\s*[,; ]\s*([^,; )]+)\)?$")
        table = table.with_columns(lat=pair.struct[0].fill_null(pl.col("position")), lon=pair.struct[1])
    carried = [role for role, column in layout.items() if column.carries]
    table = table.with_columns(pl.col(carried).forward_fill().over("id" if "id" in layout else pl.lit(0)))
    notes += [
        f"Column '{column.header}' is known to be in {column.unit}, so --unit was not applied to it."
        for column in layout.values()
        if column.overruled
    ]
    cells = Cells(table, layout, source, notes)
    geographic = "x" not in layout
    values = {"time": cells.time("time")}
    for role in ("lon", "lat") if geographic else ("x", "y"):
        values[role] = cells.angle(role) if geographic else cells.length(role, "position")
    if "height" in layout:
        values["height"] = cells.length("height", "height")
    elif geographic:
        notes.append("No column is known to hold heights. If one does, name it with --column height=HEADER.")
    readable = _readable(table, values, source, notes)
    time, first, second, *height = values.values()
    reports = table.select(
        *(pl.col(role).cast(pl.String).alias(label) for role, label in LABELS.items() if role in layout),
        *([cells.number("removed").cast(pl.Float64).alias("removed")] if "removed" in layout else []),
        *([cells.time("fixed").alias("fixed")] if "fixed" in layout else []),
        id=pl.col("id").cast(pl.String) if "id" in layout else pl.lit(None, pl.String),
        time=time,
        x=first,
        y=second,
        z=height[0] if height else pl.lit(None, pl.Float64),
    ).filter(readable)
    reports = _identified(reports, "id" in layout, geographic, source, notes)
    reports = _with_addresses(reports)
    _check_episodes(reports, source)
    return recording_of(_fresh(reports, notes), source, notes, geographic, epoch)


def check_row_count(count: int, source: Source) -> None:
    if count > MOST_ROWS:
        raise source.error(f"this table has more rows than the limit of {MOST_ROWS:,}")


def trimmed(table: pl.DataFrame) -> pl.DataFrame:
    """The table without the space round its texts, and with null for those that are empty."""
    text = pl.col(pl.String).str.strip_chars()
    return table.with_columns(pl.when(text != "").then(text).name.keep())


def _readable(table: pl.DataFrame, values: dict[str, pl.Series], source: Source, notes: Notes) -> pl.Series:
    """Which rows to keep. Titles and totals are dropped, as are a few damaged rows; many are an error."""
    faults = pl.DataFrame({role: _faults(table[role], value) for role, value in values.items()})
    faulty = faults.select(pl.any_horizontal(pl.all())).to_series()
    if not faulty.any():
        return ~faulty
    _, first, second, *_ = values.values()
    worded = table["time"].cast(pl.String).str.contains(r"^\pL\D*$").fill_null(False)
    damaged = faulty & ~worded & (values["time"].is_not_null() | first.is_not_null() | second.is_not_null())
    fatal = damaged.sum() > _TOLERATED * len(table) or faulty.sum() > len(table) / 2
    row = int((damaged if fatal and damaged.any() else faulty).arg_true()[0])
    role = next(role for role in values if faults[role][row])
    fault = f"'{str(table[role][row])[:40]}' cannot be read as {'a time' if role == 'time' else 'a number'}"
    if fatal:
        hint = "Give seconds, Unix times or ISO dates, or a pattern with --time-format." if role == "time" else None
        raise source.error(fault, table["line"][row], hint)
    notes.dropped(int(faulty.sum()), "unreadable row", f"from line {table['line'][row]} on, where {fault}")
    return ~faulty


def _faults(cells: pl.Series, values: pl.Series) -> pl.Series:
    unread = values.is_null() & cells.is_not_null()
    return unread & ~numbers.is_blank(cells) if unread.any() else unread


def _identified(reports: pl.DataFrame, has_ids: bool, geographic: bool, source: Source, notes: Notes) -> pl.DataFrame:
    """Give each report an id. With no column of ids the table is one track, or else its names must serve."""
    if has_ids:
        notes.dropped(reports.filter(pl.col("id").is_null(), pl.col("x").is_not_null()).height, "report", "with no id")
        return reports.drop_nulls("id")
    for label in ("Registration", "CallSign", "Pilot"):
        names = reports[label].drop_nulls() if label in reports.columns else pl.Series()
        if names.n_unique() == 1:
            named = reports.with_columns(id=pl.lit(names[0]))
        elif names.n_unique() > 1 and (_is_several(reports, geographic) or not _in_turn(reports, label)):
            named = reports.with_columns(id=label)
        else:
            continue
        if not _is_several(named, geographic):
            return _identified(named, True, geographic, source, notes)
    if _is_several(reports, geographic):
        raise source.error(
            "these rows are of several objects, and no column is known to hold their ids",
            hint="Name it with --column id=HEADER.",
        )
    return reports.with_columns(id=pl.lit(file_stem(source)))


def _in_turn(reports: pl.DataFrame, label: str) -> bool:
    """Whether each name follows the last, as when one aircraft changes its callsign or each point is named."""
    names = reports.select("time", label).drop_nulls().sort("time")[label]
    return len(names.rle()) == names.n_unique()


def _is_several(reports: pl.DataFrame, geographic: bool) -> bool:
    """Whether a good share of the steps between an id's rows are jumps, or take no time and still move."""
    rows = reports.select("id", "time", "x", "y").drop_nulls(["time", "x", "y"]).unique().sort("id", "time")
    rows = rows.filter((pl.col("x") != 0) | (pl.col("y") != 0))
    seconds = pl.col("time").to_physical().diff() / (1e6 if rows.schema["time"] == pl.Datetime else 1)
    metres = (pl.col("x").diff() ** 2 + pl.col("y").diff() ** 2).sqrt() * (111e3 if geographic else 1)
    jumps = (metres > _FASTEST * seconds) & pl.col("id").eq_missing(pl.col("id").shift())
    # A fast logger with a clock of whole seconds repeats times too, but stays within a second's flight.
    apart = metres > (300 if geographic else 0)
    return bool(rows.select((jumps & apart).sum() > 0.2 * pl.len()).item())


def _check_episodes(reports: pl.DataFrame, source: Source) -> None:
    if "Episode" in reports.columns and reports.select(pl.col("Episode").n_unique().over("id").gt(1).any()).item():
        raise source.error(
            "the same ids are in several episodes, which must not be joined into one flight",
            hint="Save each episode as a file of its own.",
        )


def _with_addresses(reports: pl.DataFrame) -> pl.DataFrame:
    """Ids that are all six hexadecimal digits are transponder addresses, and so each is another airframe."""
    ids = reports["id"].unique()
    addresses = ids.str.contains(r"^~?[0-9a-fA-F]{6}$").all() and ids.str.contains("[a-fA-F]").any()
    return reports.with_columns(ICAO24="id") if addresses and "ICAO24" not in reports.columns else reports


def _fresh(reports: pl.DataFrame, notes: Notes) -> pl.DataFrame:
    """Where a feed says when each position was fixed, that is its time, and a fix that is sent again is stale."""
    if "fixed" not in reports.columns or reports.schema["fixed"] != reports.schema["time"]:
        return reports
    timed = reports.sort("time").with_columns(time=pl.coalesce("fixed", "time"))
    fresh = timed.filter(pl.struct("id", "time").is_first_distinct() | pl.col("time").is_null())
    notes.dropped(len(reports) - len(fresh), "stale report", "that repeated an earlier fix")
    return fresh
