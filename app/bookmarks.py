"""A debrief's phases and findings, as bookmarks in a copy of its recording for Tacview."""

from collections.abc import Iterator
from pathlib import Path

from attrs import evolve

from skygram.debriefing import Debrief
from skygram.engine.errors import InputError, Location
from skygram.engine.recording import Event
from skygram.recordings import write


def write_bookmarks(debrief: Debrief, path: str | Path) -> None:
    """Write the recording as ACMI with the debrief's bookmarks, in place of any that an earlier debrief left."""
    check_name(Path(path))
    recording = debrief.scene.recording
    events = [event for event in recording.events if event.kind != "bookmark"] + bookmarks(debrief)
    write(evolve(recording, events=tuple(sorted(events, key=lambda event: event.time))), path)


def check_name(path: Path) -> None:
    """Only ACMI holds bookmarks. Call it before the work starts."""
    if path.suffix.lower() != ".acmi":
        raise InputError("bookmarks are written as ACMI", Location(str(path)), "End the name in .acmi or .zip.acmi.")


def bookmarks(debrief: Debrief) -> list[Event]:
    """The start of each phase, the evidence of each failure, the focal points and the reviewer's own bookmarks."""
    notes = sorted(_notes(debrief), key=lambda note: note[0])
    return [Event(time, "bookmark", assets[0] if assets else None, text=text) for time, assets, text in notes]


def _notes(debrief: Debrief) -> Iterator[tuple[float, tuple[str, ...], str]]:
    for phase in debrief.phases:
        yield phase.begin, (), f"Phase: {phase.title or phase.name.replace('_', ' ')}"
    told = set()
    for judgements in (debrief.objectives, debrief.contracts, debrief.tactical_objectives):
        for judgement in judgements.values():
            for moment in judgement.evidence if judgement.verdict in ("failed", "broken") else ():
                told.add(moment.time)
                yield moment.time, moment.assets, f"{judgement.verdict.upper()}: {judgement.title}. {moment.text}"
    for point in debrief.focal_points:
        if point.time not in told:
            yield point.time, point.assets, f"{point.title}. {point.text}"
    for bookmark in debrief.labels.bookmarks if debrief.labels else ():
        yield bookmark.time, bookmark.assets, bookmark.text
