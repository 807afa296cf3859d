"""The grammar parameters that the parser reads, checked before any work is done."""

import math
from typing import NamedTuple

from skygram.engine.errors import InputError
from skygram.engine.tables import RuleTables

_TINY = 1e-6
_RANGES = {
    **dict.fromkeys(("heading_scale", "speed_scale", "height_scale", "least_turn_rate", "memory"), (_TINY, math.inf)),
    **dict.fromkeys(("skip_cost", "cut_short_cost", "detour_cost", "unseen_cost", "size_cost"), (0.0, 1e9)),
    **dict.fromkeys(("longest_lap", "lap_miss", "shortest_node", "mission_fit", "activity_gain"), (0.0, 1e9)),
    "activity_patience": (_TINY, math.inf),
    "place_size": (_TINY, math.inf),
    "boundary_blur": (0.0, 1e3),
    "boundary_slip": (0.0, 1.0),
    "segment_cost": (0.1, 1e9),
    "mission_cost": (-1e9, 1e9),
    "beam": (0.0, math.inf),
    "longest_stage": (1.0, 512.0),
    "mission_cuts": (2.0, 512.0),
}
_IMPORT = "Add `import air` or `import crowd`, or declare it as they do."


class Linking(NamedTuple):
    """How a group's links are found. `library/air.sky` says what each means."""

    reach: float
    step: float
    cost: float
    lapse: float
    blink: float


def check_settings(tables: RuleTables) -> None:
    for name, (low, high) in _RANGES.items():
        _number(tables, name, low, high)
    if not isinstance(tables.parameters.get("mover_name"), str):
        raise InputError("the grammar needs a text parameter 'mover_name'", hint=_IMPORT)
    segments = tables.parameters.get("plain_segments")
    if not (isinstance(segments, tuple) and segments):
        raise InputError("the grammar needs a parameter 'plain_segments' that lists kinematics", hint=_IMPORT)


def linking(tables: RuleTables, group: int) -> Linking:
    """`trail_reach` is the reach of the group `trail`. What a group does not declare, it takes from the first."""
    own, first = (tables.symbols[symbol].name for symbol in (group, tables.groups[0]))
    names = (f"{own if f'{own}_{key}' in tables.parameters else first}_{key}" for key in Linking._fields)
    return Linking(*(_number(tables, name, _TINY, 1e9) for name in names))


def _number(tables: RuleTables, name: str, low: float, high: float) -> float:
    if name not in tables.parameters:
        raise InputError(f"the grammar has no parameter '{name}'", hint=_IMPORT)
    value = tables.parameters[name]
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
        bounds = "above 0" if low == _TINY else f"from {low:g} to {high:g}"
        raise InputError(f"the parameter '{name}' must be one value {bounds}")
    return float(value)
