"""Merging the files of one sortie into one recording."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import PurePath

import numpy as np
from attrs import evolve
from scipy.spatial import KDTree

from skygram.engine.errors import InputError
from skygram.engine.recording import Recording
from skygram.merging.fusing import fuse
from skygram.merging.matching import clock_lag, coinciding, continuing, diverging
from skygram.merging.views import View, views_of

__all__ = ["merge"]

_LONGEST_PAUSE = 600.0
"""Seconds between the end of one file and the start of the next that carries on its tracks."""
_FARTHEST = 500_000.0
"""Metres between the nearest tracks of two files."""
_SEPARATE = "To review separate sorties, put them in a folder and use `skygram debrief --each DIR`."


def merge(named: Sequence[tuple[str, Recording]]) -> Recording:
    """Put named recordings on one clock, fuse the tracks that coincide, and keep the others' ids apart.

    Raises InputError for recordings that look like separate sorties.
    """
    _check_alike(named)
    epoch = min((recording.epoch for _, recording in named if recording.epoch), default=None)
    dated = []
    for name, recording in named:
        notes = tuple(f"{PurePath(name).name}: {note}" for note in recording.notes)
        dated.append((name, evolve(recording.counted_from(epoch) if epoch else recording, notes=notes)))
    dated.sort(key=lambda pair: pair[1].begin)
    (first_name, merged), *later = dated
    for number, (name, recording) in enumerate(later, 2):
        merged = _add(merged, recording, (first_name, name), number)
    return merged


def _check_alike(named: Sequence[tuple[str, Recording]]) -> None:
    for (name, one), (other_name, other) in combinations(named, 2):
        if one.geographic != other.geographic:
            lack = "only one has latitude and longitude"
        elif (one.epoch is None) != (other.epoch is None):
            lack = "only one has dates, so they share no clock"
        else:
            continue
        raise InputError(f"{name} and {other_name} cannot be merged: {lack}", hint=_SEPARATE)


def _add(merged: Recording, recording: Recording, names: tuple[str, str], number: int) -> Recording:
    ours, theirs = views_of(merged), views_of(recording)
    # Notes travel with a debrief, so they leave out the folders that errors name.
    notes, name = [], PurePath(names[1]).name
    if lag := clock_lag(ours, theirs):
        recording = recording.delayed(-lag)
        theirs = views_of(recording)
        notes.append(f"The clock of {name} is {abs(lag):.1f} s {'late' if lag > 0 else 'early'}, and was corrected.")
    pairs = coinciding(ours, theirs)
    pairs += continuing(ours, theirs, pairs)
    if reason := _separation(ours, theirs, pairs, recording.begin - merged.end):
        raise InputError(f"{names[0]} and {names[1]} look like separate sorties: {reason}", hint=_SEPARATE)
    result, renamed = fuse(merged, recording, pairs, f"/{number}")
    fused = len({other for _, other in pairs})
    notes.append(
        f"Merged {name} as the same sortie. Tracks fused with ones already known: {fused:,} of {len(theirs):,}."
    )
    if renamed:
        notes.append(f"Ids in {name} that another object has end in /{number}, such as {renamed[0]}.")
    return evolve(result, notes=(*merged.notes, *recording.notes, *notes))


def _separation(ours: list[View], theirs: list[View], pairs: list[tuple[int, int]], pause: float) -> str | None:
    """Why two sets of tracks are not of one sortie, if they are not."""
    if pause > _LONGEST_PAUSE or (pause > 0 and not pairs):
        return f"one starts {pause:,.0f} s after the other ends"
    strays = diverging(ours, theirs, pairs)
    if len(strays) > sum(theirs[other].track.kind == "aircraft" for _, other in pairs):
        return f"{strays[0]} flies different paths in them at the same time"
    if not pairs and ours and theirs:
        first, second = (np.concatenate([view.outline for view in views]) for views in (ours, theirs))
        distance = np.min(KDTree(first).query(second)[0])
        if distance > _FARTHEST:
            return f"their tracks are {distance / 1000:,.0f} km apart"
    return None
