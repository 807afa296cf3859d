"""Labels that change during a recording.

A history is a table of `owner`, `key`, `value` and `time`, in which each owner's rows are in order.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import polars as pl

from skygram.engine.api import Event, Floats
from skygram.plugins.formats.labels import side_of
from skygram.plugins.formats.notes import Notes, counted

_LABEL = ("owner", "key")


def changes(history: pl.DataFrame) -> pl.DataFrame:
    """Only the rows that give a label a new value, grouped by owner and key."""
    ordered = history.filter(pl.col("value") != "").sort(_LABEL, maintain_order=True)
    return ordered.filter(pl.any_horizontal(pl.col(*_LABEL, "value").ne_missing(pl.col(*_LABEL, "value").shift())))


def lasting_labels(history: pl.DataFrame, paths: Mapping[int, tuple[Floats, Floats]]) -> dict[int, dict[str, str]]:
    """Each owner's labels. Of several values, a track takes the one that it held longest, or else the latest."""
    ends = pl.DataFrame(
        {"owner": list(paths), "end": [time[-1] for time, _ in paths.values()]},
        schema={"owner": history.schema["owner"], "end": pl.Float64},
    )
    time = pl.col("time")
    replaced = pl.all_horizontal(pl.col(_LABEL) == pl.col(_LABEL).shift(-1))
    held = pl.when(replaced).then(time.shift(-1)).otherwise("end") - time
    spells = history.join(ends, on="owner", maintain_order="left").with_columns(held=held.clip(0).fill_nan(0))
    totals = spells.group_by(*_LABEL, "value", maintain_order=True).agg(pl.col("held").sum())
    labels: dict[int, dict[str, str]] = defaultdict(dict)
    for owner, key, value, _ in totals.sort("held", maintain_order=True).iter_rows():
        labels[owner][key] = value
    return labels


def side_changes(history: pl.DataFrame, ids: Sequence[str], notes: Notes) -> list[Event]:
    """A `side_change` event, whose text is the new side, each time that an object changes side."""
    sides = history.filter(pl.col("key").is_in(["Color", "Coalition"]), pl.col("time").is_finite())
    turncoats = sides.filter(pl.len().over(_LABEL).gt(1).any().over("owner"))
    moments = turncoats.group_by("owner", "time").agg("key", "value").sort("owner", "time")
    known: dict[int, dict[str, str]] = defaultdict(dict)
    events = []
    for owner, time, keys, values in moments.iter_rows():
        before = side_of(known[owner])
        known[owner].update(zip(keys, values, strict=True))
        if before and (after := side_of(known[owner])) != before:
            events.append(Event(time, "side_change", source=ids[owner], text=after))
    if events:
        count = counted(len({event.source for event in events}), "object")
        notes.append(f"{count} changed side, first {events[0].source}. A track has the side that it held longest.")
    return events
