"""A plan as TOML that a person can correct."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from skygram.engine.files import write_text
from skygram.engine.plan import Plan, Point
from skygram.engine.recording import Recording
from skygram.engine.units import UNITS
from skygram.plans.reading import FORMAT
from skygram.plans.roles import patterns_for
from skygram.plans.times import written


def write_plan(plan: Plan, recording: Recording, path: str | Path) -> None:
    write_text(Path(path), plan_text(plan, recording))


def plan_text(plan: Plan, recording: Recording, remarks: Mapping[str, list[str]] | None = None) -> str:
    """The TOML that resolves to this plan. `remarks` holds comments for each section, and for the top under ''."""
    patterns = {role: patterns_for(ids, recording, plan.side) for role, ids in plan.roles.items()}
    sections = {
        "": {"format": _quoted(FORMAT)}
        | ({"mission": _quoted(plan.mission)} if plan.mission else {})
        | {"side": _quoted(plan.side)},
        "roles": {role: _array([*map(_quoted, listed)]) for role, listed in patterns.items() if listed},
        "places": {name: _place(point, recording) for name, point in plan.places.items()},
        "windows": {name: _array([written(end, recording) for end in ends]) for name, ends in plan.windows.items()},
        "parameters": {name: _quoted(value) for name, value in plan.parameters.items()},
    }
    blocks = []
    for section, entries in sections.items():
        lines = [f"{_key(name)} = {value}" for name, value in entries.items()]
        lines += [f"# {' '.join(remark.split())}" for remark in (remarks or {}).get(section, ())]
        if lines:
            blocks.append("\n".join([f"[{section}]", *lines] if section else lines))
    for call in plan.calls:
        blocks += [f"[[calls]]\ntime = {written(call.time, recording)}\nword = {_quoted(call.text or '')}"]
    return "\n\n".join(blocks) + "\n"


def _place(point: Point, recording: Recording) -> str:
    if recording.geographic:
        parts = [f"lat = {point.y:.6f}", f"lon = {point.x:.6f}"]
    else:
        parts = [f"x_m = {point.x:.2f}", f"y_m = {point.y:.2f}"]
    if point.radius:
        unit = "nm" if recording.geographic else "m"
        parts.append(f'radius = "{round(point.radius / UNITS[unit][0], 4):.10g} {unit}"')
    return f"{{ {', '.join(parts)} }}"


def _array(items: list[str]) -> str:
    return f"[{', '.join(items)}]"


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _quoted(name)


def _quoted(text: str) -> str:
    """A JSON string is a TOML string, but for the one control character that JSON lets pass."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", r"\u007f")
