"""Reading polars and pandas data frames."""

from datetime import datetime
from typing import Any

import polars as pl

from skygram.engine.api import Recording, Source
from skygram.plugins.formats.notes import Notes
from skygram.plugins.formats.tables.columns import Layout, layout_of
from skygram.plugins.formats.tables.rows import check_row_count, recording_from, trimmed


def read_frame(frame: Any, source: Source, epoch: datetime | None = None) -> Recording:
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        lazy = frame.lazy()
        layout = layout_of(lazy.collect_schema().names(), source)
        check_row_count(lazy.select(pl.len()).collect().item(), source)
        table = lazy.select(**{role: pl.nth(column.index) for role, column in layout.items()}).collect()
    elif hasattr(frame, "iloc"):
        frame = frame.reset_index(allow_duplicates=True) if any(frame.index.names) else frame
        layout = layout_of([str(header) for header in frame.columns], source)
        table = pl.DataFrame({role: _from_pandas(frame.iloc[:, column.index]) for role, column in layout.items()})
    else:
        raise source.error(f"a {type(frame).__name__} is neither a path, a data frame nor a recording")
    if table.is_empty():
        raise source.error("this table has no rows")
    cells = trimmed(table.select(_cells(column, layout, source) for column in table))
    return recording_from(cells.with_row_index("line", 1), layout, source, Notes(), epoch)


def _cells(column: pl.Series, layout: Layout, source: Source) -> pl.Series:
    """Numbers and instants stay as they are, and all else is read as text would be."""
    role, dtype = column.name, column.dtype
    if dtype.is_nested() or dtype in (pl.Binary, pl.Object):
        raise source.error(f"column '{layout[role].header}' holds {dtype}, which cannot be a track's {role}")
    if dtype.is_float() or dtype.is_decimal():
        numbers = column.cast(pl.Float64).fill_nan(None)
        # pandas turns a column of whole ids into floats as soon as one is missing.
        return numbers.cast(pl.Int64, strict=False) if role == "id" and (numbers % 1 == 0).all() else numbers
    if dtype.is_integer() or (role in ("time", "fixed") and dtype in (pl.Datetime, pl.Duration)):
        return column
    return column.dt.to_string() if dtype.is_temporal() else column.cast(pl.String)


def _from_pandas(column: Any) -> pl.Series:
    """`polars.from_pandas` would need pyarrow."""
    if getattr(column.dtype, "tz", None):
        return pl.Series(column.dt.tz_convert(None).to_numpy("datetime64[us]")).dt.replace_time_zone("UTC")
    if column.dtype.kind in "Mm":
        return pl.Series(column.to_numpy(f"{column.dtype.kind}8[us]"))
    if column.dtype.kind in "iuf":
        return pl.Series(column.to_numpy(float, na_value=float("nan")) if column.hasnans else column.to_numpy())
    return pl.Series(column.astype("string").to_numpy(object, na_value=None).tolist(), dtype=pl.String)
