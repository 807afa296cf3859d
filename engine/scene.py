"""A scene: a recording made ready to parse."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

from attrs import field, frozen

from skygram.engine.plan import Plan
from skygram.engine.plane import Plane
from skygram.engine.recording import Event, Recording
from skygram.engine.tracks import Tracks

__all__ = ["Scene"]

T = TypeVar("T")


@frozen(eq=False, slots=False)
class Scene:
    recording: Recording
    plane: Plane
    tracks: Tracks
    parameters: Mapping[str, Any]
    """The grammar's parameters, from which every scale comes."""
    events: tuple[Event, ...] = ()
    """Recorded, planned and inferred, in time order."""
    plan: Plan = field(factory=Plan)
    _derived: dict[Hashable, Any] = field(factory=dict, init=False)

    def derived(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something from this scene once, however many features ask for it."""
        if key not in self._derived:
            self._derived[key] = compute()
        return self._derived[key]
