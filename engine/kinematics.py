"""What a kinematic plugin provides."""

from collections.abc import Callable

from attrs import frozen

from skygram.engine.arrays import Floats
from skygram.engine.flight import Fly
from skygram.engine.spans import Spans

__all__ = ["Kinematic"]


@frozen
class Kinematic:
    """One kind of segment, in both directions. A grammar uses its name as a step."""

    name: str
    misfit: Callable[[Spans], Floats]
    """For each span, the nats by which its samples fall short of a perfect segment of this kind."""
    fly: Fly
