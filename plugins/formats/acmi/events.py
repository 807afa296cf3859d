"""Tacview's events, to and from ours."""

import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import MappingProxyType

from attrs import evolve

from skygram.engine.api import Event
from skygram.plugins.formats.acmi.clock import Clock
from skygram.plugins.formats.acmi.lives import Lives
from skygram.plugins.formats.acmi.log import Log, lines_of
from skygram.plugins.formats.notes import Notes
from skygram.plugins.formats.stored import event_fields, event_from

MOST_EVENTS = 200_000
_OWN = "Debug|skygram.event/1 "
"""Opens an event that Tacview has no word for. Tacview hides debug events, and the rest of the line is JSON."""
_BOOKMARK = "skygram: "
"""Opens a bookmark of our own making, which must not be heard as a radio call."""
_KINDS = MappingProxyType(
    {"Message": "call", "Bookmark": "call", "TakenOff": "take_off", "Landed": "landing", "LeftArea": "left_area"}
)

Resolver = Callable[[str], str | None]
"""Gives the track that a file's id means, or None for text that is not an id."""


def read_events(log: Log, lives: Lives, clock: Clock, ids: Sequence[str], notes: Notes) -> list[Event]:
    stated = log.settings.filter(key="Event")
    notes.dropped(max(0, len(stated) - MOST_EVENTS), "event", f"past the limit of {MOST_EVENTS:,}")
    stated = stated.head(MOST_EVENTS)
    events = []
    for (line, _, value), time in zip(stated.iter_rows(), clock.time(lines_of(stated)).tolist(), strict=True):

        def resolve(file_id: str, line: int = line) -> str | None:
            life = lives.named(file_id, line)
            return None if life is None else ids[life]

        if math.isfinite(time) and (event := _parse(time, value, resolve)):
            events.append(event)
    killed = {(event.time, event.target) for event in events if event.kind == "kill"}
    return [event for event in events if event.kind != "loss" or (event.time, event.target) not in killed]


def event_values(event: Event, file_ids: Mapping[str, str]) -> Iterator[str]:
    """The values of the `Event` properties that stand for an event: Tacview's own where that says it all."""
    own_ids = {file_ids[name]: name for name in (event.source, event.target) if name and name in file_ids}
    native = _native(event, file_ids)
    if native and event.kind == "bookmark":
        event = evolve(event, text=_BOOKMARK + (event.text or "").removeprefix(_BOOKMARK))
    exact = native is not None and "\r" not in native and _parse(event.time, native.strip(), own_ids.get) == event
    if native and (exact or event.kind == "kill"):
        yield native
    if not exact:
        yield _OWN + json.dumps({key: value for key, value in event_fields(event).items() if key != "time"})


def _native(event: Event, file_ids: Mapping[str, str]) -> str | None:
    subjects = [file_ids[name] for name in (event.source, event.target) if name and name in file_ids]
    if event.kind in ("kill", "loss"):
        return f"Destroyed|{subjects[-1]}|{event.text or ''}" if event.target in file_ids else None
    if event.kind == "bookmark":
        return "|".join(["Bookmark", *subjects, _BOOKMARK + (event.text or "").removeprefix(_BOOKMARK)])
    word = next((word for word, kind in _KINDS.items() if kind == event.kind), None)
    return word and "|".join([word, *subjects, event.text or ""])


def _parse(time: float, value: str, resolve: Resolver) -> Event | None:
    if value.startswith(_OWN):
        try:
            return event_from(json.loads(value.removeprefix(_OWN)) | {"time": time})
        except (ValueError, TypeError, RecursionError):
            return None
    word, *parts = value.split("|")
    if word == "Timeout":
        return _shot(time, parts, resolve)
    subjects: list[str | None] = []
    # The last part is the text, even if it reads like an id, unless the event needs no text.
    while len(parts) > (word in ("Message", "Bookmark")) and ((subject := resolve(parts[0])) or not parts[0]):
        subjects += [subject] if subject else []
        parts.pop(0)
    first, second, *_ = *subjects, None, None
    text = "|".join(parts).strip() or None
    if word == "Destroyed":
        return Event(time, "loss", target=first, text=text) if first else None
    if word == "Bookmark" and text and text.startswith(_BOOKMARK):
        return Event(time, "bookmark", first, second, text=text)
    return Event(time, _KINDS[word], first, second, text=text) if word in _KINDS else None


def _shot(time: float, parts: list[str], resolve: Resolver) -> Event:
    """A shot log's entry, made when the weapon reaches or misses its target."""
    fields = {key: value for key, _, value in (part.partition(":") for part in parts)}
    outcome = fields.get("Outcome", "").lower()
    return Event(
        time,
        outcome if outcome in ("kill", "hit") else "miss",
        source=resolve(fields.get("SourceId", "")),
        target=resolve(fields.get("TargetId", "")),
        text=fields.get("AmmoType"),
    )
