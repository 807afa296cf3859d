"""The grammar parameters that cleaning reads. `library/sensing.sky` says what each means."""

from collections.abc import Mapping
from typing import Any

from attrs import fields, frozen

from skygram.engine.sensing import number


@frozen
class Scales:
    clock_step: float
    least_noise: float
    smoothing_time: float
    standing_speed: float
    top_speed: float
    top_acceleration: float
    longest_gap: float

    @classmethod
    def of(cls, parameters: Mapping[str, Any]) -> "Scales":
        return cls(*(number(parameters, field.name, positive=True) for field in fields(cls)))
