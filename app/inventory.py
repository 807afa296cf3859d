"""What a recording holds, as `skygram info` tells it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any, get_args

import numpy as np
from attrs import asdict, frozen

from skygram.engine.recording import Recording, Track, TrackKind
from skygram.wording import printable

_LISTED = 40
"""How many aircraft the short form lists."""


@frozen
class Entry:
    """One track. `step` is the median of the seconds between its reports."""

    id: str
    kind: TrackKind
    name: str | None
    side: str | None
    model: str | None
    begin: float
    end: float
    reports: int
    step: float | None


@frozen
class Inventory:
    """A recording's tracks and events in brief, and the reader's notes on what it dropped and why."""

    read_as: str | None
    title: str | None
    epoch: datetime | None
    begin: float
    end: float
    geographic: bool
    heights: tuple[float, float] | None
    """The lowest and highest, in metres."""
    tracks: tuple[Entry, ...]
    events: dict[str, int]
    """How many there are of each kind."""
    notes: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        epoch = self.epoch and self.epoch.isoformat().replace("+00:00", "Z")
        return {"format": "skygram.info/1", **asdict(self), "epoch": epoch}

    def text(self, every_track: bool = False) -> str:
        """A summary, then a table of the first aircraft or of every track, then the notes."""
        chosen = [entry for entry in self.tracks if every_track or entry.kind == "aircraft"]
        shown = chosen if every_track else chosen[:_LISTED]
        table = _aligned([("id", "kind", "name", "side", "model", "from", "to", "reports", "every"), *map(_row, shown)])
        if len(shown) < len(self.tracks):
            table.append(f"... and {len(self.tracks) - len(shown):,} more tracks, which --all lists")
        parts = _aligned(list(self._facts())), table if shown else [], self.notes
        return "\n\n".join("\n".join(map(printable, lines)) for lines in parts if lines)

    def __str__(self) -> str:
        return self.text()

    def _facts(self) -> Iterator[tuple[str, str]]:
        yield "Format", self.read_as or "mixed"
        if self.title:
            yield "Title", self.title
        yield "Epoch", f"{self.epoch:%Y-%m-%d %H:%M:%S} UTC" if self.epoch else "none: times are plain seconds"
        length = timedelta(seconds=round(self.end - self.begin))
        yield "Time", f"{self.begin:,.1f} s to {self.end:,.1f} s ({length})"
        heights = f"heights {self.heights[0]:,.0f} to {self.heights[1]:,.0f} m" if self.heights else "no heights"
        yield "Positions", f"{'latitude and longitude' if self.geographic else 'x and y'}, {heights}"
        kinds = Counter(entry.kind for entry in self.tracks)
        counts = ", ".join(f"{kinds[kind]:,} {kind}" for kind in get_args(TrackKind) if kinds[kind])
        yield "Tracks", f"{counts}; {sum(entry.reports for entry in self.tracks):,} reports"
        yield "Events", ", ".join(f"{count:,} {kind}" for kind, count in self.events.items()) or "none recorded"


def inventory_of(recording: Recording) -> Inventory:
    heights = np.concatenate([np.empty(0), *(track.position[:, 2] for track in recording.tracks)])
    heights = heights[np.isfinite(heights)]
    return Inventory(
        recording.format,
        recording.title,
        recording.epoch,
        recording.begin,
        recording.end,
        recording.geographic,
        (float(heights.min()), float(heights.max())) if len(heights) else None,
        tuple(map(_entry, recording.tracks)),
        dict(Counter(event.kind for event in recording.events)),
        recording.notes,
    )


def _entry(track: Track) -> Entry:
    time = track.time
    step = float(np.median(np.diff(time))) if len(time) > 1 else None
    model = track.properties.get("Name")
    return Entry(track.id, track.kind, track.name, track.side, model, float(time[0]), float(time[-1]), len(time), step)


def _row(entry: Entry) -> tuple[str, ...]:
    labels = (label or "-" for label in (entry.name, entry.side, entry.model))
    step = "-" if entry.step is None else f"{entry.step:.3g} s"
    return entry.id, entry.kind, *labels, f"{entry.begin:.0f}", f"{entry.end:.0f}", f"{entry.reports:,}", step


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [min(30, max(map(len, column))) for column in zip(*rows, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows]
