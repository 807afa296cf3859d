"""A situation or a recording at one moment (McMichael et al., §1)."""

from contextlib import suppress

import numpy as np
from attrs import evolve

from skygram.engine.errors import InputError
from skygram.engine.recording import Recording
from skygram.engine.situation import Node, Situation
from skygram.plans.times import instant
from skygram.wording import Wording

_ROUNDING = 0.5
"""Times are printed to the second, and a user copies them back."""


def moment(value: str | float, recording: Recording) -> float:
    """The recording's seconds at a time that is written as in a plan: `812`, `10:24:10`, `+20:00` or `20 min`."""
    given = value
    with suppress(ValueError):
        given = float(value)
    try:
        time = instant(given, recording)
    except InputError as error:
        raise InputError(f"time '{value}': {error.message}", hint=error.hint) from error
    if time > recording.end + _ROUNDING:
        raise InputError(f"time '{value}': the recording ends {time - recording.end:.0f} s before it")
    return min(time, recording.end)


def freeze(situation: Situation, time: float) -> Situation:
    """The freeze-frame at `time`: each tree cut down to the nodes that are under way, and the events so far."""
    root = situation.root
    if not root.begin <= time <= root.end:
        clock = Wording(situation).clock
        raise InputError(
            f"nothing moves at {clock(time)}: the tracks run from {clock(root.begin)} to {clock(root.end)}"
        )

    def under_way(node: Node) -> Node:
        children = [
            child for child in node.children if child.begin <= time < child.end or time == child.end == root.end
        ]
        return evolve(node, children=tuple(map(under_way, children)), derivation=None)

    return evolve(
        situation,
        events=tuple(event for event in situation.events if event.time <= time),
        trees=tuple(evolve(tree, root=under_way(tree.root)) for tree in situation.trees),
    )


def until(recording: Recording, time: float) -> Recording:
    """The recording as it would be had it stopped at `time`."""
    tracks = []
    for track in recording.tracks:
        if count := int(np.searchsorted(track.time, time, "right")):
            removed = track.removed if track.removed is not None and track.removed <= time else None
            tracks.append(evolve(track, time=track.time[:count], position=track.position[:count], removed=removed))
    return evolve(recording, tracks=tuple(tracks), events=tuple(e for e in recording.events if e.time <= time))
