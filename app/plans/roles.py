"""Choosing aircraft by patterns, and patterns for chosen aircraft."""

from collections.abc import Collection, Iterable, Mapping
from fnmatch import fnmatchcase

from skygram.engine.errors import InputError, did_you_mean
from skygram.engine.recording import Recording, Track


def labels(track: Track) -> list[str]:
    """What a pattern may match: the CallSign, Pilot, Group, name and id."""
    stated = [track.properties.get(key) for key in ("CallSign", "Pilot", "Group")]
    return list(filter(None, [*stated, track.name, track.id]))


def matches(pattern: str, texts: Iterable[str]) -> bool:
    """Only `*` and `?` are wild, since squadron tags in pilots' names are full of brackets. Case is ignored."""
    wanted = pattern.strip().casefold().replace("[", "[[]")
    return any(fnmatchcase(text.strip().casefold(), wanted) for text in texts)


def check_side(side: str, recording: Recording) -> None:
    sides = {track.side for track in _aircraft(recording) if track.side}
    if sides and side not in sides:
        raise InputError(f"no aircraft is on the side '{side}'", hint=did_you_mean(side, sides))


def members(patterns: object, recording: Recording, side: str, taken: Mapping[str, Collection[str]]) -> tuple[str, ...]:
    """The aircraft of one role. A pattern may match nothing, since a flight may be absent, but the role may not."""
    listed = [patterns] if isinstance(patterns, str) else patterns
    if not isinstance(listed, list) or not listed or not all(isinstance(pattern, str) for pattern in listed):
        raise InputError('expected a list of patterns in quotes, such as ["VIPER*"]')
    chosen = {track.id: track for pattern in listed for track in _chosen(pattern, recording, side)}
    if not chosen:
        known = {label for track in _aircraft(recording) for label in labels(track)[:-1] or [track.id]}
        hint = did_you_mean(listed[0].strip("*"), known) + " A * stands for any text."
        raise InputError(f"no aircraft matches {' or '.join(map(repr, listed))}", hint=hint)
    for role, ids in taken.items():
        if shared := next((track for id, track in chosen.items() if id in ids), None):
            raise InputError(f"{shared.name or shared.id} already has the role '{role}'")
    return tuple(chosen)


def patterns_for(ids: Collection[str], recording: Recording, side: str) -> list[str]:
    """Patterns that choose these aircraft and no other, by flight where that will do."""
    wanted, covered, patterns = set(ids), set[str](), []
    for track in _aircraft(recording):
        if track.id not in wanted or track.id in covered:
            continue
        callsign = track.properties.get("CallSign") or track.name or ""
        stem = callsign.rstrip("0123456789- ")
        offers = [track.properties.get("Group"), f"{stem}*" if stem and stem != callsign else None, *labels(track)]
        for pattern in filter(None, offers):
            chosen = {match.id for match in _chosen(pattern, recording, side)}
            if pattern == track.id or (track.id in chosen and chosen <= wanted):
                patterns.append(pattern)
                covered |= chosen
                break
    return patterns


def _chosen(pattern: str, recording: Recording, side: str) -> list[Track]:
    """Both sides often share names such as `Pilot 1`, so the plan's own side has first claim."""
    found = [track for track in _aircraft(recording) if matches(pattern, labels(track))]
    return [track for track in found if track.side == side] or found


def _aircraft(recording: Recording) -> list[Track]:
    return [track for track in recording.tracks if track.kind == "aircraft"]
