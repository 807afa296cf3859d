"""What the labels of two files' tracks say of whether they are one object."""

from collections import defaultdict
from enum import IntEnum

from skygram.engine.recording import Track
from skygram.merging.views import View

_NAMES = ("ICAO24", "Registration", "CallSign", "Pilot")


class Identity(IntEnum):
    DIFFERENT = 0
    UNKNOWN = 1
    SAME_ID = 2
    SAME_NAME = 3


def identity_of(one: Track, other: Track) -> Identity:
    if one.kind != other.kind and "Type" in one.properties and "Type" in other.properties:
        return Identity.DIFFERENT
    for key in _NAMES:
        if key in one.properties and key in other.properties:
            same = one.properties[key].casefold() == other.properties[key].casefold()
            return Identity.SAME_NAME if same else Identity.DIFFERENT
    if _aliases(one) & _aliases(other) - ({one.id.casefold()} & {other.id.casefold()}):
        return Identity.SAME_NAME
    return Identity.SAME_ID if one.id.casefold() == other.id.casefold() else Identity.UNKNOWN


def _aliases(track: Track) -> set[str]:
    return {
        name.casefold() for name in (track.id, *(track.properties[key] for key in _NAMES if key in track.properties))
    }


def namesakes(ours: list[View], theirs: list[View]) -> list[tuple[int, int]]:
    """The pairs that share an id or a name, and whose labels do not disagree."""
    holders: dict[str, list[int]] = defaultdict(list)
    for own, view in enumerate(ours):
        for alias in _aliases(view.track):
            holders[alias].append(own)
    # A name that many hold, such as a simulator's default, identifies none of them.
    shared = {
        (own, other)
        for other, view in enumerate(theirs)
        for alias in _aliases(view.track)
        if len(holders[alias]) <= 4
        for own in holders[alias]
    }
    return sorted(pair for pair in shared if identity_of(ours[pair[0]].track, theirs[pair[1]].track))
