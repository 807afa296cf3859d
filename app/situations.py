"""Situations in files: writing, reading and comparing them."""

import math
from datetime import UTC
from pathlib import Path

from attrs import asdict, evolve

from skygram import measures
from skygram._documents import read_json
from skygram.engine.errors import InputError, Location
from skygram.engine.files import write_json
from skygram.engine.situation import Situation
from skygram.engine.trees.documents import FORMAT, from_json


def write_situation(situation: Situation, path: str | Path) -> None:
    """Write the situation as JSON, atomically."""
    write_json(Path(path), {"format": FORMAT, **asdict(situation, recurse=False)})


def read_situation(path: str | Path) -> Situation:
    """Read the JSON of a parse, a truth file or a debrief."""
    situation = from_json(read_json(Path(path)), Location(str(path)))
    if not situation.trees:
        raise InputError("this situation has no tree", Location(str(path)))
    lengths = [track.end - track.begin for track in situation.tracks]
    lengths += [node.end - node.begin for tree in situation.trees for node in tree.root.walk()]
    if not all(map(math.isfinite, lengths)):
        raise InputError("this situation has a time that is not a number", Location(str(path)))
    epoch = situation.epoch
    return evolve(situation, epoch=epoch and epoch.replace(tzinfo=epoch.tzinfo or UTC).astimezone(UTC))


def compare(
    found: Situation | str | Path, truth: Situation | str | Path, *, margin: float = 0.0
) -> measures.Comparison:
    """Hold a parse against the truth of the same recording. Seconds within `margin` of a true change are left out."""
    if not 0 <= margin < math.inf:
        raise InputError("the margin must be a number of seconds, from 0 up")
    ours, theirs = (one if isinstance(one, Situation) else read_situation(one) for one in (found, truth))
    if not {track.id for track in ours.tracks} & {track.id for track in theirs.tracks}:
        raise InputError(
            "the parse and the truth have no track in common", hint="Compare two accounts of one recording."
        )
    return measures.compare(ours, theirs, margin)
