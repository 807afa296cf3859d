"""Playing a log back into tracks."""

import math
from datetime import datetime

import numpy as np
import polars as pl
from attrs import evolve

from skygram.engine.api import Floats, Plane, Recording, Source, Track
from skygram.plugins.formats.acmi.clock import Clock, clock_of
from skygram.plugins.formats.acmi.events import read_events
from skygram.plugins.formats.acmi.lives import Lives
from skygram.plugins.formats.acmi.log import Log, first_settings, lines_of, unescaped
from skygram.plugins.formats.acmi.version2 import LOCAL, NO_HEIGHT, OWN_ID
from skygram.plugins.formats.dates import instant
from skygram.plugins.formats.history import changes, lasting_labels, side_changes
from skygram.plugins.formats.labels import labelled_track
from skygram.plugins.formats.notes import Notes
from skygram.plugins.formats.samples import Samples, in_order, split

LOCAL_PLANE = Plane((0.0, 0.0))
"""Where plain x and y are put on the globe."""

_SCRAMBLED_SPEED = 0.1
"""Degrees a second, which is faster than a satellite."""


def replay(log: Log, source: Source) -> Recording:
    notes = Notes()
    settings = first_settings(log, ["ReferenceTime", "Title", "PlaybackDelay", LOCAL])
    unended = not source.content.endswith((b"\n", b"\r"))
    if unended and not source.cut_short:
        notes.append("The last line has no end, so the file may be truncated. What it holds was read.")
    log = _sound(log, notes)
    if log.updates.is_empty():
        raise source.error("this ACMI file holds no object with a position")
    clock = clock_of(log, source, notes)
    lives = Lives(log, clock, source)
    samples = _samples(log, lives, clock, source)
    if unended:
        _mend_last_height(samples, lives)
    _refuse_scrambled(samples, "PlaybackDelay" in settings, source)
    if LOCAL in settings:
        samples.position[:, 0], samples.position[:, 1] = LOCAL_PLANE.project(*samples.position[:, :2].T)
    paths = split(in_order(samples, LOCAL not in settings, source, notes), source, notes)
    history = _history(log, lives, clock)
    labels = lasting_labels(history, paths)
    ids = _ids(lives, labels)
    tracks = _tracks(paths, ids, labels, _removals(log, lives, clock), lives)
    events = read_events(log, lives, clock, ids, notes) + side_changes(history, ids, notes)
    return Recording(
        tracks,
        tuple(sorted(events, key=lambda event: event.time)),
        epoch=_epoch(settings.get("ReferenceTime"), notes),
        geographic=LOCAL not in settings,
        title=settings.get("Title", (0, ""))[1] or None,
        notes=tuple(notes),
        persistent=True,
    )


def _sound(log: Log, notes: Notes) -> Log:
    if log.updates["sound"].all():
        return log
    lines = log.updates.filter(~pl.col("sound"))["line"]
    notes.dropped(len(lines), "report", "with a position that is cut short or is not a number")
    return evolve(log, updates=log.updates.filter("sound"))


def _samples(log: Log, lives: Lives, clock: Clock, source: Source) -> Samples:
    """An empty field is unchanged since the object's line before, and 0 on its first."""
    position = np.empty((len(lives.order), 3))
    for axis, name in enumerate(("lon", "lat", "height")):
        values = log.updates[name].to_numpy()[lives.order]
        values[lives.starts] = np.nan_to_num(values[lives.starts])
        position[:, axis] = pl.Series(values, nan_to_null=True).forward_fill().to_numpy()
    counts = np.diff(lives.starts, append=len(lives.order))
    for axis, key in enumerate(("ReferenceLongitude", "ReferenceLatitude")):
        position[:, axis] += np.repeat(_reference(log, key, clock, source)[lives.episodes], counts)
    return Samples(np.repeat(np.arange(len(lives)), counts), clock.time(lives.lines), position)


def _reference(log: Log, key: str, clock: Clock, source: Source) -> Floats:
    """The offset in each episode. It holds for the whole episode, however late it is stated."""
    offsets = np.zeros(len(clock.restarts) + 1)
    stated = log.settings.filter(key=key)
    stated = stated.with_columns(episode=clock.episode(lines_of(stated))).unique("episode", keep="last")
    for line, _, value, episode in stated.sort("line").iter_rows():
        try:
            offsets[episode:] = float(value.replace(",", "."))
        except ValueError:
            offsets[episode:] = math.nan
        if not abs(offsets[episode]) <= 360:
            raise source.error(f"{key} is '{value[:40]}', which is not a number of degrees", line)
    return offsets


def _mend_last_height(samples: Samples, lives: Lives) -> None:
    """A height that lost its last digits with the end of the file is a tenth or less of what it should be."""
    last, height = int(lives.lines.argmax()), samples.position[:, 2]
    if last not in lives.starts and abs(height[last]) < abs(height[last - 1]) / 5:
        height[last] = height[last - 1]


def _refuse_scrambled(samples: Samples, protected: bool, source: Source) -> None:
    """`PlaybackDelay` alone does not show it, since a server's own copy is in the clear."""
    index = np.arange(0, len(samples.time) - 1, 1 + len(samples.time) // 10_000)
    index = index[(samples.owner[index] == samples.owner[index + 1]) & (samples.time[index] < samples.time[index + 1])]
    steps = np.abs(samples.position[index + 1, :2] - samples.position[index, :2]).max(axis=1, initial=0)
    jumps = np.count_nonzero(steps > _SCRAMBLED_SPEED * (samples.time[index + 1] - samples.time[index]))
    if 2 * jumps > len(index) and (protected or jumps > 200):
        raise source.error(
            "the positions in this recording are scrambled, as a protected multiplayer server does to its clients",
            hint="Ask the server's owner for the server's own recording.",
        )


def _history(log: Log, lives: Lives, clock: Clock) -> pl.DataFrame:
    """When each life's labels were set. Some writers repeat them on every line, so the strings are split last."""
    stated = log.labels.with_columns(owner=lives.of(log.labels)).filter(pl.col("owner") >= 0)
    pair = pl.col("label").cast(pl.String).str.splitn("=", 2).struct.rename_fields(["key", "value"]).struct.unnest()
    words = stated.select(pl.col("label").unique()).with_columns(pair).with_columns(unescaped(pl.col("value")))
    stated = stated.join(words, on="label", maintain_order="left")
    return changes(stated.select("owner", "key", "value", time=clock.time(lines_of(stated))))


def _ids(lives: Lives, labels: dict[int, dict[str, str]]) -> list[str]:
    ids = lives.ids()
    taken = set(ids)
    for life, own in sorted((life, known[OWN_ID]) for life, known in labels.items() if OWN_ID in known):
        if own not in taken:
            ids[life] = own
            taken.add(own)
    return ids


def _removals(log: Log, lives: Lives, clock: Clock) -> dict[int, float]:
    times = clock.time(lines_of(log.removals))
    return dict(zip(lives.of(log.removals).tolist(), times.tolist(), strict=True))


def _tracks(
    paths: dict[int, tuple[Floats, Floats]],
    ids: list[str],
    labels: dict[int, dict[str, str]],
    removals: dict[int, float],
    lives: Lives,
) -> tuple[Track, ...]:
    """The tracks, in the order in which the file introduces them."""
    first_lines: list[int] = lives.lines[lives.starts].tolist()
    episodes: list[int] = lives.episodes.tolist()
    several = any(episodes)
    tracks = []
    for life in sorted(paths, key=first_lines.__getitem__):
        (time, position), known = paths[life], labels.get(life, {})
        if "Parent" in known and (parent := lives.named(known["Parent"], first_lines[life])) is not None:
            known["Parent"] = ids[parent]
        if several:
            known["Episode"] = str(episodes[life] + 1)
        if NO_HEIGHT in known:
            position[:, 2] = np.nan
        removed = removals.get(life, math.nan)
        end = max(removed, float(time[-1])) if math.isfinite(removed) else None
        tracks.append(labelled_track(ids[life], time, position, known, end))
    return tuple(tracks)


def _epoch(stated: tuple[int, str] | None, notes: Notes) -> datetime | None:
    epoch = instant(stated[1]) if stated else None
    if stated and epoch is None:
        notes.append(f"ReferenceTime '{stated[1][:40]}' is not a date, so times are plain seconds.")
    return epoch
