"""`search(legs, spacing, pattern, leg)`: a search pattern of any number of legs."""

import math
from collections.abc import Callable, Iterator, Mapping
from itertools import count, cycle, islice, repeat
from pathlib import Path
from typing import TypeAlias

from skygram.engine.api import (
    LENGTH,
    NUMBER,
    UNITS,
    Choice,
    InputError,
    Interval,
    LogNormal,
    Maybe,
    Parameter,
    Script,
    Step,
    TacticPlugin,
    Then,
    did_you_mean,
)

_NAUTICAL_MILE = UNITS["nm"][0]
_RIGHT_ANGLE = math.pi / 2
_LEG_SCATTER = 1.15
_MOST_LEGS = 40

_Legs: TypeAlias = Iterator[tuple[float, float]]
"""Each leg's length, and the turn that follows it in a right-handed pattern."""


def _square(spacing: float, leg: float) -> _Legs:
    return ((spacing * (1 + number // 2), _RIGHT_ANGLE) for number in count())


def _ladder(spacing: float, leg: float) -> _Legs:
    return cycle([(leg, _RIGHT_ANGLE), (spacing, _RIGHT_ANGLE), (leg, -_RIGHT_ANGLE), (spacing, -_RIGHT_ANGLE)])


def _sector(spacing: float, leg: float) -> _Legs:
    """Out along a radius, then across the rim and back through the centre by turns."""
    yield leg / 2, math.tau / 3
    yield from zip(cycle([leg / 2, leg]), repeat(math.tau / 3))


_PATTERNS: Mapping[str, Callable[[float, float], _Legs]] = {"square": _square, "ladder": _ladder, "sector": _sector}


def build(folder: Path, legs: float | Interval, spacing: float, pattern: str, leg: float) -> Script:
    if pattern not in _PATTERNS:
        raise InputError(f"there is no pattern '{pattern}'", hint=did_you_mean(str(pattern), _PATTERNS))
    if not all(isinstance(length, float) and length > 0 for length in (spacing, leg)):
        raise InputError("'spacing' and 'leg' must each be one length of more than 0")
    least, most = _counts(legs)
    course = list(islice(_PATTERNS[pattern](spacing, leg), most))
    return Choice(_flown(course, least, hand=1), _flown(course, least, hand=-1))


def _counts(legs: float | Interval) -> tuple[int, int]:
    least, most = (legs.low, legs.high) if isinstance(legs, Interval) else (legs, legs)
    if not all(end in range(2, _MOST_LEGS + 1) for end in (least, most)):
        raise InputError(f"'legs' must be a whole number from 2 to {_MOST_LEGS}, or a range of them")
    return round(least), round(most)


def _flown(course: list[tuple[float, float]], least: int, hand: int) -> Script:
    """The legs beyond `least` are optional, with chances that make each count equally likely."""
    straights = [Step("straight", {"length": LogNormal(length, _LEG_SCATTER)}) for length, _ in course]
    turns = [Step("turn", {"net_turn": hand * angle}) for _, angle in course]
    rest: Script = Then()
    for number in range(len(course) - 1, 0, -1):
        rest = Then(turns[number - 1], straights[number], rest)
        if number >= least:
            rest = Maybe(rest, 1 - 1 / (len(course) - number + 1))
    return Then(straights[0], rest)


SEARCH = TacticPlugin(
    "search",
    build,
    parameters=(
        Parameter("legs", NUMBER),
        Parameter("spacing", LENGTH, 3 * _NAUTICAL_MILE),
        Parameter("pattern", "text", "square"),
        Parameter("leg", LENGTH, 12 * _NAUTICAL_MILE),
    ),
    task="search an area",
)
