"""What a kinematic plugin is given, and returns, when it flies a segment."""

from collections.abc import Callable
from typing import Any, TypeAlias

__all__ = ["Fly"]

Fly: TypeAlias = Callable[..., Any]
