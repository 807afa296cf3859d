"""Reading GPX tracks."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from skygram.engine.api import Recording, Source
from skygram.plugins.formats.markup import Point, name_of, reports_from, root_of
from skygram.plugins.formats.notes import Notes
from skygram.plugins.formats.reports import distinct, file_stem, recording_of


def read(source: Source) -> Recording:
    notes = Notes()
    root = root_of(source, notes)
    # Some loggers store what they flew as a route, and then its points have times.
    flown = _timed(root.findall("trk"), "trkpt") or _timed(root.findall("rte"), "rtept")
    if not flown:
        raise source.error(
            "this GPX file holds only a route or waypoints: it has no track with times",
            hint="Give the log of a flight. A route that was planned is not a recording.",
        )
    notes.dropped(len(root.findall("trk") + root.findall("rte")) - len(flown), "route", "with no times")
    names = distinct([name_of(track) or file_stem(source) for track in flown])
    tracks = [(name, _points(track, notes)) for name, track in zip(names, flown, strict=True)]
    return recording_of(reports_from(tracks, source, notes), source, notes)


def _timed(tracks: Iterable[Element], tag: str) -> list[Element]:
    return [track for track in tracks if any(point.findtext("time") for point in track.iter(tag))]


def _points(track: Element, notes: Notes) -> list[Point]:
    points = list(track.iter(f"{track.tag}pt"))
    fixed = [point for point in points if point.findtext("fix") != "none"]
    notes.dropped(len(points) - len(fixed), "report", "that the logger marked as having no fix")
    return [(point.findtext("time"), point.get("lon"), point.get("lat"), point.findtext("ele")) for point in fixed]
