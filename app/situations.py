"""Situations in files."""

from pathlib import Path

import msgspec

from skygram._documents import read_json
from skygram.engine.errors import Location
from skygram.engine.files import write_text
from skygram.engine.situation import Situation
from skygram.engine.trees.documents import from_json, to_json


def write_situation(situation: Situation, path: str | Path) -> None:
    """Write the situation as JSON, atomically."""
    write_text(Path(path), msgspec.json.encode(to_json(situation)).decode() + "\n")


def read_situation(path: str | Path) -> Situation:
    """Read the JSON of a parse, a truth file or a debrief."""
    return from_json(read_json(Path(path)), Location(str(path)))
