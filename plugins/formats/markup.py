"""What GPX and KML share: a tree of XML elements, and reports as strings."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

import polars as pl

from skygram.engine.api import Source
from skygram.plugins.formats.dates import dates
from skygram.plugins.formats.notes import Notes

MOST_ELEMENTS = 3_000_000
Point = tuple[str | None, str | None, str | None, str | None]
"""A time, longitude, latitude and height, as the file spells them."""


def root_of(source: Source, notes: Notes) -> Element:
    """The tree, with no namespaces in its tags. A truncated file gives the elements that it holds."""
    source.check_size(megabytes=200)
    if source.content.count(b"<") - source.content.count(b"</") > MOST_ELEMENTS:
        raise source.error(f"this file has more XML elements than the limit of {MOST_ELEMENTS:,}")
    if b"<!ENTITY" in source.content:
        raise source.error("XML that declares entities is not read")
    builder = TreeBuilder()
    parser = XMLParser(target=builder)
    try:
        parser.feed(source.content.lstrip())
    except ParseError as error:
        raise source.error(f"this is not well-formed XML: {str(error).partition(':')[0]}", error.position[0]) from None
    except (LookupError, ValueError) as error:
        raise source.error(f"this XML's encoding is not read: {error}", 1) from None
    try:
        root: Element | None = parser.close()
    except ParseError:
        root = builder.close()
        notes.append("The XML stops before its end, so the file is truncated. What it holds was read.")
    if root is None:
        raise source.error("this file holds no XML element")
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def name_of(element: Element) -> str | None:
    return (element.findtext("name") or "").strip() or None


def reports_from(tracks: Sequence[tuple[str, Iterable[Point]]], source: Source, notes: Notes) -> pl.DataFrame:
    """One table of each named track's points."""
    rows = [(name, *point) for name, points in tracks for point in points]
    texts = pl.DataFrame(rows, schema=dict.fromkeys(("id", "time", "x", "y", "z"), pl.String), orient="row")
    texts = texts.with_columns(pl.col("time", "x", "y", "z").str.strip_chars())
    numbers = pl.col("x", "y", "z").str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return texts.with_columns(numbers, time=dates(texts["time"], source, notes))
