"""Parquet: the table of reports, with the epoch, title and events in the file's metadata."""

import io
import json

import polars as pl
from attrs import evolve

from skygram.engine.api import Recording, Source
from skygram.plugins.formats.stored import heading_of, load_json, recording_from_heading
from skygram.plugins.formats.tables.frames import read_frame
from skygram.plugins.formats.tables.writing import table_of

_KEY = "skygram"


def read(source: Source) -> Recording:
    try:
        heading = pl.read_parquet_metadata(io.BytesIO(source.content)).get(_KEY)
        if heading is None:
            return read_frame(pl.scan_parquet(source.content), source)
        stored = recording_from_heading(load_json(evolve(source, content=heading.encode())), source)
        recording = read_frame(pl.scan_parquet(source.content), source, stored.epoch)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise source.error(f"this Parquet file is damaged or truncated: {str(error).splitlines()[0]}") from None
    return evolve(recording, events=stored.events, title=stored.title)


def write(recording: Recording) -> bytes:
    content = io.BytesIO()
    table_of(recording).write_parquet(content, metadata={_KEY: json.dumps(heading_of(recording))})
    return content.getvalue()
