"""JSON: loading it, and events as JSON objects for the formats that have no place of their own for them."""

import json
from typing import Any

from attrs import asdict

from skygram.engine.api import Event, Recording, Source
from skygram.plugins.formats.dates import instant

_HEADING = "skygram.recording/1"


def load_json(source: Source) -> Any:
    source.check_size(megabytes=100)
    try:
        return json.loads(source.content)
    except json.JSONDecodeError as error:
        raise source.error(f"this JSON is damaged or truncated: {error.msg.lower()}", error.lineno) from None
    except (ValueError, RecursionError):
        raise source.error("this JSON is not UTF-8, or is nested too deeply") from None


def event_fields(event: Event) -> dict[str, Any]:
    fields = {key: value for key, value in asdict(event).items() if value is not None and value is not False}
    return fields | {"time": float(event.time)}


def event_from(fields: dict[str, Any]) -> Event:
    """Raises TypeError or ValueError unless the fields are an event's."""
    event = Event(**fields)
    texts = (event.source, event.target, event.weapon, event.text)
    if not isinstance(event.kind, str) or not all(isinstance(text, str | None) for text in texts):
        raise TypeError("an event's kind, ids and text are strings")
    if not abs(event.time) < 1e12:
        raise ValueError("an event's time is a number of seconds")
    return event


def heading_of(recording: Recording) -> dict[str, Any]:
    """All of a recording but its tracks."""
    return {
        "format": _HEADING,
        "epoch": recording.epoch and recording.epoch.isoformat(),
        "title": recording.title,
        "events": [event_fields(event) for event in recording.events],
    }


def recording_from_heading(heading: Any, source: Source) -> Recording:
    """A recording with no tracks yet."""
    try:
        if heading["format"] != _HEADING:
            raise source.error(f"this file is of format '{heading['format']}', and only '{_HEADING}' is read")
        events = tuple(event_from(fields) for fields in heading["events"])
        title = heading["title"] and str(heading["title"])
        return Recording((), events, instant(heading["epoch"] or ""), title=title or None)
    except (TypeError, ValueError, KeyError, AttributeError) as error:
        raise source.error(f"the epoch, title or events stored in this file are damaged: {error}") from None
