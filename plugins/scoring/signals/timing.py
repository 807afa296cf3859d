"""Calls, windows, and how other signals change."""

import re
from collections.abc import Iterable
from typing import Literal

import numpy as np

from skygram.engine.api import (
    FALSE,
    TRUE,
    Bools,
    Event,
    Floats,
    Signal,
    Subjects,
    Truths,
    UndecidableError,
    truths,
)

_DENIAL = re.compile(r"\b(negative|no|not|don.?t|disregard|cancel) +$", re.IGNORECASE)
"""What makes the next word no call: "negative abort"."""


def call(subjects: Subjects, word: str, echo: float) -> Signal:
    """The word is called, in any case, alone or in a longer message. A repeat within `echo` is the same call."""
    review = subjects.review
    if not review.events("call"):
        raise UndecidableError("Neither the recording nor the plan holds any call.")
    # "Miller time" is "millertime", but "clean" is not "lean".
    letters = r"[\s_-]?".join(map(re.escape, re.sub(r"[\s_-]", "", word)))
    pattern = re.compile(rf"(?<![^\W\d_]){letters}(?![^\W\d_])", re.IGNORECASE)
    heard: list[Event] = []
    for said in review.events("call"):
        speaker = review.scene.track(said.source)
        friendly = speaker is None or speaker.side in (None, review.side)
        fresh = not heard or said.time - heard[-1].time > echo
        text = said.text or ""
        meant = any(not _DENIAL.search(text[: found.start()]) for found in pattern.finditer(text))
        if friendly and fresh and meant and said.time <= review.time[-1]:
            heard.append(said)
    return pulses(subjects, heard)


def event(subjects: Subjects, kind: str) -> Signal:
    """The aircraft is the source of an event of this kind, such as "landing"."""
    return pulses(subjects, subjects.review.events(kind), "source")


def elapsed(subjects: Subjects) -> Floats:
    """The time since the recording began."""
    return subjects.review.time - subjects.review.time[0]


def before(subjects: Subjects, window: tuple[float, float]) -> Bools:
    """The window has yet to open."""
    return subjects.review.time < window[0]


def during(subjects: Subjects, window: tuple[float, float]) -> Bools:
    """The window is open."""
    return ~before(subjects, window) & ~after(subjects, window)


def after(subjects: Subjects, window: tuple[float, float]) -> Bools:
    """The window has closed."""
    return subjects.review.time > window[1]


def rises(subjects: Subjects, condition: Truths) -> Truths:
    """The condition holds, and did not a moment ago."""
    earlier = np.pad(condition[:, :-1], [(0, 0), (1, 0)], constant_values=FALSE)
    return np.minimum(condition, TRUE - earlier)


def times(subjects: Subjects, condition: Truths) -> Floats:
    """How often the condition has become true so far."""
    return np.cumsum(rises(subjects, truths(condition == TRUE)) == TRUE, axis=1, dtype=np.float32)


def change(subjects: Subjects, quantity: Floats, over: float) -> Floats:
    """How much a quantity grows in a stretch of time that is centred on now."""
    review = subjects.review
    reach = max(round(over / review.scene.tracks.step / 2), 1)
    values = np.broadcast_to(quantity, (*np.shape(quantity)[:-1], len(review.time)))
    result = np.full(values.shape, np.nan)
    result[..., reach:-reach] = values[..., 2 * reach :] - values[..., : -2 * reach]
    return result


def peak(subjects: Subjects, quantity: Floats) -> Floats:
    """The most that a quantity ever is."""
    return np.fmax.reduce(np.atleast_1d(quantity), axis=-1, keepdims=True)


def pulses(subjects: Subjects, events: Iterable[Event], party: Literal["source", "target"] | None = None) -> Signal:
    """True at the tick of each event: for the subject that is its `party`, or else for all alike."""
    review = subjects.review
    index_of = {id: index for index, asset in enumerate(subjects.assets) for id in asset.ids}
    chosen = tuple(each for each in events if party is None or getattr(each, party) in index_of)
    grid = np.zeros((len(subjects) if party else 1, len(review.time)), bool)
    rows = [index_of[getattr(each, party)] if party else 0 for each in chosen]
    grid[np.array(rows, np.int64), review.ticks(np.array([each.time for each in chosen]))] = True
    return Signal(grid if party else grid[0], chosen)
