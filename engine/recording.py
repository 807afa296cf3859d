"""A recording: the tracks and events of one sortie, as a file holds them."""

from collections.abc import Mapping
from datetime import datetime
from importlib.metadata import entry_points
from typing import Literal, TypeAlias

from attrs import evolve, field, frozen

from skygram.engine.arrays import Floats

__all__ = ["Event", "Recording", "Track", "TrackKind"]

TrackKind: TypeAlias = Literal["aircraft", "weapon", "ground", "other"]


@frozen(eq=False)
class Track:
    """The reports of one object, in strictly rising time."""

    id: str
    time: Floats
    """Seconds after the recording's epoch, shape (n,), with n at least 1."""
    position: Floats
    """Shape (n, 3): longitude, latitude (degrees) and height if the recording is geographic, else x, y, z.
    Heights are metres, and NaN where the file gives none."""
    kind: TrackKind = "aircraft"
    name: str | None = None
    """What a person calls it: the callsign, else the pilot, else the model."""
    side: str | None = None
    """Lower case: `blue`, `red`, `neutral` or another colour."""
    properties: Mapping[str, str] = field(factory=dict)
    """Labels under Tacview's keys: `Name` (the model), `Type`, `CallSign`, `Pilot`, `Group`, `Parent`,
    `Registration` and `ICAO24`. `Episode` numbers the episodes of a file that holds several."""
    removed: float | None = None
    """When the file says that the object ceased to exist, if it does."""


@frozen
class Event:
    """Something that happened at an instant. `source`, `target` and `weapon` are track ids.

    The built-in kinds are `launch` (any weapon leaves `source`, meant for `target`), `impact` (a weapon ends
    on the ground), `hit`, `miss`, `kill`, `loss` (`target` is gone with no known killer), `take_off`,
    `landing` and `call` (`text` holds the words). Files also give `left_area`, `side_change` (`text` is the new
    side of `source`) and `bookmark` (a finding of an earlier debrief).
    """

    time: float
    kind: str
    source: str | None = None
    target: str | None = None
    weapon: str | None = None
    text: str | None = None
    inferred: bool = False


@frozen(eq=False)
class Recording:
    """Tracks and events on one time base."""

    tracks: tuple[Track, ...]
    events: tuple[Event, ...] = ()
    epoch: datetime | None = None
    """The UTC instant of time 0, or None for plain seconds."""
    geographic: bool = True
    title: str | None = None
    notes: tuple[str, ...] = ()
    """What the reader dropped or mended, and why, as sentences for the user."""
    persistent: bool = False
    """Whether, as in ACMI, an object is reported only when it changes, and lasts until it is `removed`."""
    format: str | None = None
    """The name of the format that it was read from."""

    @property
    def begin(self) -> float:
        return min((float(track.time[0]) for track in self.tracks), default=0.0)

    @property
    def end(self) -> float:
        return max((float(track.time[-1]) for track in self.tracks), default=0.0)

    def delayed(self, seconds: float) -> "Recording":
        """The same tracks and events, so many seconds later. Times are rounded to the microsecond."""
        if not seconds:
            return self

        def later(time: float) -> float:
            return round(time + seconds, 6)

        tracks = tuple(
            evolve(
                track,
                time=(track.time + seconds).round(6),
                removed=None if track.removed is None else later(track.removed),
            )
            for track in self.tracks
        )
        return evolve(self, tracks=tracks, events=tuple(evolve(event, time=later(event.time)) for event in self.events))

    def counted_from(self, epoch: datetime) -> "Recording":
        """The same instants as seconds after another epoch. Plain seconds are taken to count from it already."""
        return evolve(self.delayed((self.epoch - epoch).total_seconds() if self.epoch else 0.0), epoch=epoch)

    def _repr_svg_(self) -> str:
        """Notebooks draw the map. The drawing code is found by entry point, since the engine has none."""
        return entry_points(group="skygram.display")["svg"].load()(self)
