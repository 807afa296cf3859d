"""What a scoring plugin provides."""

from attrs import frozen

__all__ = ["Scorer"]


@frozen
class Scorer:
    name: str
