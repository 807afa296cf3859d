"""What a learning plugin provides."""

from attrs import frozen

__all__ = ["Learner"]


@frozen
class Learner:
    name: str
