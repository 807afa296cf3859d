"""What sensor and event inference plugins provide."""

from attrs import frozen

__all__ = ["Inference", "Sensor"]


@frozen
class Sensor:
    name: str


@frozen
class Inference:
    name: str
