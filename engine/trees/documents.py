"""Situations as JSON, in the format `skygram.situation/1`."""

from collections.abc import Mapping
from typing import Any

import msgspec

from skygram.engine.errors import InputError, Location
from skygram.engine.situation import Situation

FORMAT = "skygram.situation/1"


def to_json(situation: Situation) -> dict[str, Any]:
    """The situation as plain dictionaries, lists, texts and numbers."""
    return {"format": FORMAT, **msgspec.json.decode(msgspec.json.encode(situation))}


def from_json(document: Mapping[str, Any], location: Location | None = None) -> Situation:
    """Read what `to_json` wrote, or the situation inside a debrief. Unknown fields are passed over."""
    document = document.get("situation", document) if isinstance(document, Mapping) else {}
    if not isinstance(document, Mapping) or document.get("format") != FORMAT:
        raise InputError(f"this is not a situation in the format {FORMAT}", location)
    try:
        return msgspec.convert(document, Situation)
    except msgspec.ValidationError as error:
        raise InputError(f"this situation is damaged: {error}", location) from error
