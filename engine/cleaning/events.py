"""One list of events from those that are recorded, planned and inferred."""

from collections import defaultdict
from collections.abc import Iterable

from attrs import evolve

from skygram.engine.recording import Event

_REFINES = {"kill": "loss"}
"""A recorded loss is a kill whose killer the file does not name."""


def reconcile(known: Iterable[Event], new: Iterable[Event], tolerance: float) -> tuple[Event, ...]:
    """All the events in time order. A new one that repeats a known one only fills in its blanks."""
    events = list(known)
    by_subject = defaultdict(list)
    for index, event in enumerate(events):
        by_subject[_subject(event)].append(index)
    for event in new:
        rivals = by_subject[_subject(event)]
        same = [index for index in rivals if _repeats(event, events[index], tolerance)]
        if same:
            index = min(same, key=lambda index: abs(events[index].time - event.time))
            events[index] = _completed(events[index], event)
            rivals.remove(index)
        else:
            events.append(event)
    return tuple(sorted(events, key=lambda event: event.time))


def _subject(event: Event) -> tuple[str, str | None]:
    """The kind of an event, and whom or what it is about."""
    if event.kind == "call":
        return event.kind, (event.text or "").casefold()
    kind = _REFINES.get(event.kind, event.kind)
    return kind, event.target if kind in ("loss", "hit") else event.source or event.weapon


def _repeats(new: Event, known: Event, tolerance: float) -> bool:
    if new.weapon and known.weapon:
        return new.weapon == known.weapon or _subject(new)[0] == "loss"
    # Nothing is lost twice.
    return abs(new.time - known.time) <= tolerance or _subject(new)[0] == "loss"


def _completed(known: Event, new: Event) -> Event:
    return evolve(
        known,
        kind=new.kind if new.kind in _REFINES else known.kind,
        source=known.source or new.source,
        target=known.target or new.target,
        weapon=known.weapon or new.weapon,
    )
