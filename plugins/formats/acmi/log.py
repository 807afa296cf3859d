"""An ACMI file's lines sorted by what they do, and the scanning that both versions share."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import polars as pl
from attrs import astuple, frozen

from skygram.engine.api import Ints, Source
from skygram.plugins.formats.samples import FARTHEST, LATEST

COMMA, NEWLINE = "\x1f", "\x1e"
"""Stand-ins for an escaped comma and line end, so that lines and properties can be split at the real ones."""

MOST_LINES = 30_000_000
LONGEST_LINE = 1 << 22
_BLOCK = 1 << 21
"""Bytes scanned at once. Only one block's strings are alive at a time, which bounds the memory."""


@frozen(eq=False)
class Log:
    """Each table has a rising `line`, which orders its rows among those of the others."""

    frames: pl.DataFrame
    """`time`, null where it cannot be read."""
    updates: pl.DataFrame
    """`id`, then `lon`, `lat` and `height`, null where unchanged, and whether the line is `sound`."""
    labels: pl.DataFrame
    """`id` and `label`, which is `Key=Value`."""
    removals: pl.DataFrame
    """`id`."""
    settings: pl.DataFrame
    """The `key` and `value` of each global property and event, under the names of version 2."""


Scanner = Callable[[pl.DataFrame, pl.Categorical], Log]


def scan_blocks(source: Source, scan: Scanner) -> Log:
    """Apply `scan` to the `line` and `text` of each block's lines. Ids and labels are to get the type passed to it."""
    words = pl.Categorical(pl.Categories.random())
    logs = [astuple(scan(lines, words), recurse=False) for lines in _blocks(source)]
    return Log(*(pl.concat(tables) for tables in zip(*logs, strict=True)))


def lines_of(table: pl.DataFrame) -> Ints:
    return table["line"].to_numpy().astype(np.int64)


def frames_in(lines: pl.DataFrame) -> pl.DataFrame:
    time = pl.col("text").str.slice(1).str.replace(f"[,{COMMA}]", ".").str.strip_chars().cast(pl.Float64, strict=False)
    frames = lines.filter(pl.col("text").str.starts_with("#")).select("line", time=time)
    return frames.with_columns(time=pl.when(pl.col("time").abs() < LATEST).then("time"))


def updates_from(fields: pl.DataFrame) -> pl.DataFrame:
    """Turn the texts `lon`, `lat` and `height` into numbers."""
    names = ("lon", "lat", "height")
    numbers = fields.select(pl.col(names).cast(pl.Float64, strict=False))
    sound = [(numbers[name].abs() < FARTHEST).fill_null(False) | fields[name].eq_missing("") for name in names]
    return fields.select("line", "id", *numbers, sound=sound[0] & sound[1] & sound[2])


def unescaped(text: pl.Expr) -> pl.Expr:
    return text.str.replace_many([COMMA, NEWLINE], [",", "\n"]).str.strip_chars()


def first_settings(log: Log, keys: Sequence[str]) -> dict[str, tuple[int, str]]:
    """The line and value of each of these keys, where it first stands."""
    found = log.settings.filter(pl.col("key").is_in(keys)).unique("key", keep="first")
    return {key: (line, value) for line, key, value in found.iter_rows()}


def _blocks(source: Source) -> Iterator[pl.DataFrame]:
    content, start, count = source.content, 3 * source.content.startswith(BOM_UTF8), 0
    if b"\n" not in source.head:
        content = content.replace(b"\r", b"\n")
    if len(content) > MOST_LINES and content.count(b"\n") > MOST_LINES:
        raise source.error(f"this file has more lines than the limit of {MOST_LINES:,}")
    while start < len(content):
        stop = _line_end(content, start + _BLOCK)
        if stop - start > _BLOCK + LONGEST_LINE:
            raise source.error(f"a line is longer than the limit of {LONGEST_LINE >> 20} MB")
        lines = pl.read_lines(
            _plain(content[start:stop]), name="text", row_index_name="line", row_index_offset=count + 1
        )
        start, count = stop, count + len(lines)
        yield lines.with_columns(pl.col("text").str.strip_chars(" \t\r\0\ufeff"))
        source.progress(stop / len(content))


def _line_end(content: bytes, start: int) -> int:
    """The place after the next line end that is not escaped."""
    stop = content.find(b"\n", start) + 1
    while stop and stop - start <= LONGEST_LINE and content.endswith((b"\\\n", b"\\\r\n"), 0, stop):
        stop = content.find(b"\n", stop) + 1
    return stop or len(content)


def _plain(block: bytes) -> bytes:
    """Valid UTF-8 with no escapes. The leading space keeps polars from taking the block for a compressed file."""
    if b"\\" in block:
        block = re.sub(rb"\\\r?\n", NEWLINE.encode(), re.sub(rb"\\,", COMMA.encode(), block))
    return b" " + (block if block.isascii() else block.decode(errors="replace").encode())
