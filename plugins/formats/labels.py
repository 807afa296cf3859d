"""What an object's labels say of its kind, side and name. The keys are Tacview's, whatever the format."""

import re
from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType
from unicodedata import normalize

from skygram.engine.api import Floats, Track, TrackKind

PROPERTIES = ("Type", "Name", "CallSign", "Pilot", "Group", "Parent", "Registration", "ICAO24", "Episode")
COLOURS = ("blue", "red", "orange", "yellow", "cyan")

_NEUTRAL = ("neutral", "neutrals", "civil", "civilian", "green", "grey", "gray", "white", "violet")
_SIDES = MappingProxyType(
    dict.fromkeys(_NEUTRAL, "neutral")
    | dict.fromkeys(("allies", "friend", "friendly"), "blue")
    | dict.fromkeys(("enemies", "enemy", "hostile"), "red")
)

# The first line with a matching tag wins: a parachutist is also tagged Air, and a missile may be.
_KINDS: tuple[tuple[TrackKind, str], ...] = (
    ("other", "other|decoy|flare|chaff|parachutist|shrapnel|explosion|container|navaid|bullseye|waypoint"),
    ("weapon", "missile|rocket|bomb|torpedo"),
    ("other", "projectile|shell|bullet|beam"),
    ("weapon", "weapon"),
    ("aircraft", "air|aircraft|fixedwing|rotorcraft"),
    ("ground", "ground|sea|antiaircraft|building|vehicle|armor|tank|watercraft|warship|ship|sam|aerodrome"),
    ("other", "misc|sensor"),
)
_TYPES = MappingProxyType({"aircraft": "Air+FixedWing", "weapon": "Weapon", "ground": "Ground", "other": "Misc"})
_WEAPON_NAME = re.compile(
    r"(?:AIM|AGM|RIM|MIM|GBU|CBU|Kh|KAB|FAB|PL|Mk)[-_]\d|AIM ?(?:9|120)|R[-_](?:27|33|37|60|73|77)|9M\d"
    r"|AMRAAM|JDAM|(?:.*[\W_])?(?:missile|bomb)(?![a-z])",
    re.IGNORECASE,
)


def labelled_track(
    track_id: str, time: Floats, position: Floats, labels: Mapping[str, str], removed: float | None = None
) -> Track:
    """A track from a file's labels: `PROPERTIES`, `Color` and `Coalition`."""
    properties = {key: normalize("NFC", labels[key]) for key in PROPERTIES if key in labels}
    kind = _stated_kind(labels.get("Type", "")) or _likely_kind(labels, position)
    return Track(track_id, time, position, kind, _name(properties), side_of(labels), properties, removed)


def side_of(labels: Mapping[str, str]) -> str | None:
    """The colour comes before the coalition, because DCS calls red `Allies` and blue `Enemies`."""
    coalition = labels.get("Coalition", "").lower()
    word = coalition if coalition.startswith("neutral") else labels.get("Color", "").lower() or coalition
    return _SIDES.get(word, word) or None


def properties_to_write(track: Track) -> dict[str, str]:
    """The track's properties, completed so that a reader finds the same kind and name."""
    properties = {key: text for key, text in track.properties.items() if text}
    if _stated_kind(properties.get("Type", "")) != track.kind:
        properties["Type"] = _TYPES[track.kind]
    if track.name and _name(properties) != track.name:
        properties["CallSign"] = track.name
    return properties


def _name(properties: Mapping[str, str]) -> str | None:
    return next((properties[key] for key in ("CallSign", "Pilot", "Registration", "Name") if key in properties), None)


@lru_cache(maxsize=256)
def _stated_kind(tags: str) -> TrackKind | None:
    words = set(re.sub(r"[^a-z+]", "", tags.lower()).split("+"))
    return next((kind for kind, known in _KINDS if not words.isdisjoint(known.split("|"))), None)


def _likely_kind(labels: Mapping[str, str], position: Floats) -> TrackKind:
    if _WEAPON_NAME.match(labels.get("Name") or labels.get("Type") or labels.get("CallSign", "")):
        return "weapon"
    return "ground" if (position[:, :2] == position[0, :2]).all() else "aircraft"
