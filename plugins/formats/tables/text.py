"""Reading delimited text."""

import csv
import re
from contextlib import suppress
from itertools import islice

import polars as pl
from attrs import frozen

from skygram.engine.api import Recording, Source
from skygram.plugins.formats.notes import Notes
from skygram.plugins.formats.tables.columns import Layout, layout_of, likeness
from skygram.plugins.formats.tables.rows import check_row_count, recording_from, trimmed

FORMULA = r"'*[=+\-@]"
"""How a cell opens that a spreadsheet would run. It is written after an apostrophe, which reading takes off."""
MOST_COLUMNS = 2000
_TITLE_LINES = 100
"""How far down the header may be."""
_SEPARATORS = ",;\t|"


@frozen
class _Header:
    cells: list[str]
    separator: str
    line: int
    stop: int
    """The place in the content where the rows begin."""


def read(source: Source) -> Recording:
    content = _utf8(source)
    check_row_count(content.count(b"\n"), source)
    header = _header(content, source)
    layout = layout_of(header.cells, source, header.line)
    notes = Notes()
    table = _rows(_whole_rows(content[header.stop :], header, source, notes), header, layout, source)
    if table.is_empty():
        raise source.error("this table has a header and no rows", header.line)
    return recording_from(table, layout, source, notes)


def _utf8(source: Source) -> bytes:
    """The content with plain line ends, checked to be UTF-8."""
    content = source.content.removeprefix(b"\xef\xbb\xbf").rstrip(b"\0\x1a")
    if source.cut_short:
        content = content[: content.rfind(b"\n") + 1]
    try:
        content.isascii() or content.decode()
    except UnicodeDecodeError as error:
        raise source.error(
            "this is neither UTF-8 text nor a known binary format",
            content.count(b"\n", 0, error.start) + 1,
            "If it is a table, save it as CSV UTF-8.",
        ) from None
    return re.sub(rb"\r\r\n|\r", b"\n", content.replace(b"\r\n", b"\n")) if b"\r" in content else content


def _header(content: bytes, source: Source) -> _Header:
    """The line, and the way to split it, that gives the most headers with a role."""
    best, most = None, 0
    for number, line in enumerate(islice(re.finditer(rb"([^\n]*)\n?", content[: 1 << 18]), _TITLE_LINES), 1):
        text = line[1].decode(errors="replace")
        for separator in [mark for mark in _SEPARATORS if mark in text] or " ":
            with suppress(csv.Error):
                row = text.strip().lstrip("# ") if separator == " " else text
                cells = [cell.strip() for cell in next(csv.reader([row], delimiter=separator, skipinitialspace=True))]
                score = likeness(cells[:MOST_COLUMNS], source)
                if score > most:
                    best, most = _Header(cells, separator, number, line.end()), score
        if most >= 3 and best and number > best.line + 2:
            break
    if best is None:
        raise source.error(
            "this is not a known format, nor a table with a known header",
            1,
            "A table opens with time,id,lat,lon,alt_m or time,id,x_m,y_m. Name other headers with --column.",
        )
    if len(best.cells) > MOST_COLUMNS:
        raise source.error(f"this table has more columns than the limit of {MOST_COLUMNS:,}", best.line)
    return best


def _whole_rows(body: bytes, header: _Header, source: Source, notes: Notes) -> bytes:
    """The rows with one separator between cells, and without a last one that stops part way."""
    separator = header.separator.encode()
    if separator == b" ":
        body = re.sub(rb"(?m)^ | $", b"", re.sub(rb"[ \t]+", b" ", body))
    elif b' "' in body:
        body = re.sub(rb'(?m)(^|%b) +"(?!")' % re.escape(separator), rb'\1"', body)
    start = body.rfind(b"\n") + 1
    last, before = body[start:], body[body.rfind(b"\n", 0, start - 1) + 1 : start]
    cells = last.count(separator) + 1
    if last.strip() and b'"' not in last and cells < min(len(header.cells), before.count(separator) + 1):
        notes.append("Dropped the last row, which stops part way. The file may be truncated.")
        return body[:start]
    return body


def _rows(body: bytes, header: _Header, layout: Layout, source: Source) -> pl.DataFrame:
    """The cells that have a role, trimmed, without blank rows. A spare column shows up rows that are too long."""
    names = [str(index) for index in range(len(header.cells) + 1)]
    rows = pl.scan_csv(
        header.separator.join(names).encode() + b"\n" + body,
        separator=header.separator,
        infer_schema=False,
        truncate_ragged_lines=True,
        row_index_name="line",
        row_index_offset=header.line + 1,
    )
    wanted = {role: str(column.index) for role, column in layout.items()} | {"spare": names[-1]}
    try:
        table = rows.select("line", **wanted).collect()
    except pl.exceptions.PolarsError:
        raise source.error(
            "a quotation mark is out of place or never closed",
            _first_odd_quote(body) + header.line,
            'Put a cell that holds a quotation mark inside a pair of them, and write that mark twice ("").',
        ) from None
    table = trimmed(table)
    if b"'" in body:
        table = table.with_columns(pl.col(pl.String).str.replace(f"^'({FORMULA})", "$1"))
    overlong = table.filter(pl.col("spare").is_not_null(), pl.col("time").str.contains(r"^[-+\d]"))
    if len(overlong):
        raise source.error(
            f"this row has more cells than the header's {len(header.cells)}",
            overlong["line"][0],
            f"A cell that holds '{header.separator}' must be in quotation marks.",
        )
    return table.drop("spare").filter(pl.any_horizontal(pl.col(pl.String).is_not_null()))


def _first_odd_quote(body: bytes) -> int:
    odd = (number for number, line in enumerate(body.split(b"\n"), 1) if line.count(b'"') % 2)
    return next(odd, 1)
