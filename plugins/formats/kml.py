"""Reading KML: `gx:Track` elements, or else one placemark for each point."""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

import polars as pl

from skygram.engine.api import Recording, Source
from skygram.plugins.formats.markup import Point, name_of, reports_from, root_of
from skygram.plugins.formats.notes import Notes
from skygram.plugins.formats.reports import distinct, file_stem, recording_of

Piece = tuple[str, list[Point]]


def read(source: Source) -> Recording:
    notes = Notes()
    root = root_of(source, notes)
    fallback = name_of(next(root.iter("Document"), root)) or file_stem(source)
    pieces = _tracks(root, fallback, source)
    points = _folders_of_points(root, fallback)
    if pieces:
        notes.dropped(sum(len(piece[1]) for piece in points), "point placemark", "beside the tracks")
    elif not (pieces := points):
        raise source.error(
            "this KML file holds no track with times",
            hint="A line alone does not say when it was flown. Export it as a track, or as points with time stamps.",
        )
    names = [name for name, _ in pieces]
    reports = reports_from([(str(index), piece[1]) for index, piece in enumerate(pieces)], source, notes)
    # KML's way to give no height is to give 0 throughout.
    reports = reports.with_columns(z=pl.when((pl.col("z") != 0).any().over("id")).then("z"))
    return recording_of(reports.with_columns(pl.col("id").replace(_ids(reports, names))), source, notes)


def _tracks(root: Element, fallback: str, source: Source) -> list[Piece]:
    pieces = []
    for placemark in root.iter("Placemark"):
        name, points = name_of(placemark) or fallback, []
        for track in placemark.findall("Track") + placemark.findall("*/Track"):
            times, places = track.findall("when"), track.findall("coord")
            if len(times) != len(places) and source.content.rstrip().endswith(b"kml>"):
                raise source.error(f"track '{name}' has {len(times)} times and {len(places)} positions")
            points += [_point(time.text, place.text) for time, place in zip(times, places, strict=False)]
        if points:
            pieces.append((name, points))
    return pieces


def _folders_of_points(root: Element, fallback: str) -> list[Piece]:
    """A folder's points are one object's, unless their names recur and so tell several objects apart."""
    folders = []
    for folder in (element for element in root.iter() if element.tag in ("Folder", "Document", "kml")):
        by_name: dict[str | None, list[Point]] = defaultdict(list)
        for placemark in folder.findall("Placemark"):
            time = placemark.findtext("TimeStamp/when") or placemark.findtext("TimeSpan/begin")
            place = placemark.findtext("Point/coordinates") or placemark.findtext("*/Point/coordinates")
            if time and place:
                by_name[name_of(placemark)].append(_point(time, place))
        if by_name:
            folders.append((name_of(folder) or fallback, by_name))
    pieces = []
    for folder_name, by_name in folders:
        name = fallback if len(folders) == 1 else folder_name
        points = [point for named in by_name.values() for point in named]
        if len(points) > 1 and all(len(named) > 1 for named in by_name.values()):
            pieces += [(own or name, named) for own, named in by_name.items()]
        else:
            pieces.append((name, points))
    return pieces


def _point(time: str | None, place: str | None) -> Point:
    longitude, latitude, height, *_ = *re.findall(r"[^,\s]+", place or "")[:3], None, None, None
    return time, longitude, latitude, height


def _ids(reports: pl.DataFrame, names: list[str]) -> dict[str, str]:
    """Pieces of one name are one object, as a site's ground and air legs are, unless they overlap in time."""
    spans = reports.group_by("id").agg(begin=pl.col("time").min(), end=pl.col("time").max())
    spans = spans.with_columns(name=pl.lit(pl.Series(names)).gather(pl.col("id").cast(pl.Int64))).sort("begin", "id")
    overlaps = (pl.col("begin") < pl.col("end").shift()).any().over("name")
    ids = pl.when(overlaps).then(pl.Series(distinct(spans["name"].to_list()))).otherwise("name")
    return dict(spans.select("id", ids.alias("track")).iter_rows())
