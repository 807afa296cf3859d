"""What a file format plugin provides."""

from attrs import frozen

__all__ = ["Format"]


@frozen
class Format:
    name: str
