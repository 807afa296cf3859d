"""A plan: what one day's mission was meant to be."""

from collections.abc import Mapping

from attrs import field, frozen

from skygram.engine.recording import Event

__all__ = ["Plan", "Point"]


@frozen
class Point:
    """A place, in the coordinates of the recording: longitude and latitude, or x and y."""

    x: float
    y: float
    radius: float | None = None


@frozen
class Plan:
    """A plan resolved against its recording: roles are track ids, and times are the recording's seconds."""

    mission: str | None = None
    side: str = "blue"
    roles: Mapping[str, tuple[str, ...]] = field(factory=dict)
    places: Mapping[str, Point] = field(factory=dict)
    windows: Mapping[str, tuple[float, float]] = field(factory=dict)
    parameters: Mapping[str, str] = field(factory=dict)
    """Settings as a user writes them, such as `14 nm`."""
    calls: tuple[Event, ...] = ()
