"""Label files: a reviewer's phases, verdicts, bookmarks and calls for one recording."""

import hashlib
import json
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias

import msgspec
import numpy as np

from skygram._documents import read_json, structure
from skygram.engine.errors import InputError, Location
from skygram.engine.files import write_text
from skygram.engine.recording import Recording

FORMAT = "skygram.labels/1"

Verdict: TypeAlias = Literal["achieved", "failed", "unknown"]
ContractVerdict: TypeAlias = Literal["kept", "broken", "not_called", "unknown"]
Seconds: TypeAlias = Annotated[float, msgspec.Meta(ge=-1e12, le=1e12)]


class _Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key is refused, since ignoring it would lose a reviewer's work."""


class Phase(_Entry, frozen=True):
    name: str
    begin: Seconds
    end: Seconds


class TacticalVerdict(_Entry, frozen=True):
    """How one element (a role, such as `escort`) did at one task, in one phase or throughout."""

    verdict: Verdict
    element: str | None = None
    phase: str | None = None


class Bookmark(_Entry, frozen=True):
    time: Seconds
    text: str = ""
    assets: tuple[str, ...] = ()


class RadioCall(_Entry, frozen=True):
    """A call that the reviewer heard and the recording lacks."""

    time: Seconds
    word: str


class Labels(_Entry, frozen=True, kw_only=True):
    """What a reviewer says of one recording. Times are the recording's seconds. Whatever is left out is unjudged."""

    format: str = FORMAT
    recording: str
    """The `fingerprint` of the recording."""
    reviewer: str = ""
    phases: tuple[Phase, ...] = ()
    objectives: dict[str, Verdict] = {}
    tactical_objectives: dict[str, TacticalVerdict] = {}
    contracts: dict[str, ContractVerdict] = {}
    bookmarks: tuple[Bookmark, ...] = ()
    calls: tuple[RadioCall, ...] = ()

    def __post_init__(self) -> None:
        for phase in self.phases:
            if phase.end < phase.begin:
                raise ValueError(f"the phase '{phase.name}' ends before it begins")
        for earlier, later in pairwise(self.phases):
            if later.begin < earlier.end:
                raise ValueError(f"the phase '{later.name}' begins before '{earlier.name}' ends")

    @property
    def verdicts(self) -> dict[str, bool]:
        """Whether each mission or tactical objective that was judged was achieved."""
        tactical = {name: entry.verdict for name, entry in self.tactical_objectives.items()}
        judged = self.objectives | tactical
        return {name: verdict == "achieved" for name, verdict in judged.items() if verdict != "unknown"}

    def to_json(self) -> dict[str, Any]:
        return json.loads(msgspec.json.encode(self))


def fingerprint(recording: Recording) -> str:
    """A hash of where each track was and when. Renaming or zipping the file, or adding bookmarks, leaves it alone."""
    digest = hashlib.sha256()
    for track in sorted(recording.tracks, key=lambda track: track.id):
        reports = np.column_stack([track.time, np.nan_to_num(track.position)])
        digest.update(json.dumps([track.id, len(reports)]).encode())
        # Whole numbers, so that the last bit of another machine's arithmetic does not orphan the labels.
        digest.update(np.floor(reports * (1e2, 1e5, 1e5, 1) + 1 / np.pi).astype("<i8").tobytes())
    return f"sha256:{digest.hexdigest()}"


def read_labels(source: str | Path | Labels, recording: Recording | None = None) -> Labels:
    """Read a label file. Given the recording, refuse labels that were made for another."""
    if isinstance(source, Labels):
        labels, location = source, None
    else:
        location = Location(str(source))
        labels = structure(read_json(Path(source)), Labels, "a label file", location, FORMAT)
    if recording is not None and labels.recording != (expected := fingerprint(recording)):
        hint = f'If it is the same sortie on the same clock, set "recording" to "{expected}".'
        raise InputError("these labels were made for another recording", location, hint)
    return labels


def write_labels(labels: Labels, path: str | Path) -> None:
    write_text(Path(path), json.dumps(labels.to_json(), indent=1, ensure_ascii=False) + "\n")
