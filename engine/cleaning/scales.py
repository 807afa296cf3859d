"""The grammar parameters that cleaning reads. `library/sensing.sky` says what each means."""

from collections.abc import Mapping
from typing import Any

from attrs import fields, frozen

from skygram.engine.errors import InputError
from skygram.engine.sensing import number

MOST_SAMPLES = 40_000_000
"""At one sample a second, 11,000 hours of tracks in about 3 GB."""

_MAY_BE_ZERO = ("stitch_gap", "ghost_spread", "longest_merge", "longest_pause", "weapon_life")


@frozen
class Scales:
    clock_step: float
    least_noise: float
    smoothing_time: float
    standing_speed: float
    stopping_speed: float
    top_speed: float
    top_acceleration: float
    speed_change: float
    longest_gap: float
    stitch_gap: float
    usual_acceleration: float
    usual_climb: float
    ghost_spread: float
    merge_distance: float
    longest_merge: float
    pause_speed: float
    pause_distance: float
    longest_pause: float
    weapon_life: float
    weapon_speed: float
    weapon_fall: float
    event_tolerance: float
    launch_distance: float

    @classmethod
    def of(cls, parameters: Mapping[str, Any]) -> "Scales":
        return cls(*(number(parameters, field.name, positive=field.name not in _MAY_BE_ZERO) for field in fields(cls)))

    def check_duration(self, seconds: float) -> None:
        """Refuse tracks that are too long in all, before any memory is spent on them."""
        if seconds > MOST_SAMPLES * self.clock_step:
            raise InputError(
                f"the tracks last over {seconds / 3600:,.0f} hours in all, which is more than {MOST_SAMPLES:,} "
                f"samples of {self.clock_step:g} s",
                hint="Check the unit of the times, cut the recording into parts, or raise the parameter clock_step.",
            )
