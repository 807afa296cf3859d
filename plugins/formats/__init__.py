"""Built-in file formats. Their modules import polars, so each is loaded only when a file needs it."""

import re
from collections.abc import Callable
from importlib import import_module
from typing import Any

from skygram.engine.api import Format, Source, hookimpl

_XML_PROLOGUE = rb"(?s)(?=<).*?<(?:\w+:)?"


@hookimpl
def register_formats(register: Callable[[Format], None]) -> None:
    for entry in (
        Format("acmi", (".acmi",), _late("acmi.read"), _late("acmi.writing.write"), _opens(rb"FileType=text/acmi")),
        Format("csv", (".csv",), _late("tables.text.read"), _late("tables.writing.write_csv")),
        Format("tsv", (".tsv",), _late("tables.text.read"), _late("tables.writing.write_tsv")),
        Format("parquet", (".parquet",), _late("tables.parquet.read"), _late("tables.parquet.write"), _opens(b"PAR1")),
        Format("gpx", (".gpx",), _late("gpx.read"), recognises=_opens(_XML_PROLOGUE + rb"gpx[\s>]")),
        Format("kml", (".kml", ".kmz"), _late("kml.read"), recognises=_opens(_XML_PROLOGUE + rb"kml[\s>]")),
        Format("igc", (".igc",), _late("igc.read"), recognises=_opens(rb"(?s)A.*?[\r\n]H[FOP]DTE")),
        Format("readsb", (), _late("readsb.read"), recognises=_opens(rb'(?s)\{.*?"(?:icao|trace)"\s*:')),
        Format(
            "geojson",
            (".geojson",),
            _late("geojson.read"),
            _late("geojson.write"),
            _opens(rb'\{[^\[]*?"type"\s*:\s*"Feature'),
        ),
    ):
        register(entry)


def _late(path: str) -> Callable[[Any], Any]:
    module, _, name = path.rpartition(".")
    return lambda argument: getattr(import_module(f"{__name__}.{module}"), name)(argument)


def _opens(pattern: bytes) -> Callable[[Source], bool]:
    return lambda source: re.match(pattern, source.head) is not None
