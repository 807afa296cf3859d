"""A gate, and the feature that carries it into the rule tables, where the parser and the scorer both find it."""

import math
from typing import Any, NamedTuple

import numpy as np

from skygram.engine.api import (
    ANGLE,
    LENGTH,
    TIME,
    Call,
    Constant,
    Floats,
    Function,
    Mission,
    Parameter,
    RuleTables,
    Scene,
    Spans,
    Vectors,
)
from skygram_contest.routes import vector


class Gate(NamedTuple):
    """A line across the route. Angles are radians."""

    name: str
    longitude: float
    latitude: float
    course: float
    """The true course on which it must be crossed."""
    width: float
    due: float
    """Seconds after the first gate."""

    def call(self) -> Call:
        fields: tuple[Any, ...] = self
        return Call(OFF_GATE.name, tuple(map(Constant, fields)), text=f"off_gate({self.name})")

    def offsets(self, scene: Scene) -> Vectors:
        """For each sample, the metres beyond the gate plus `1j` times those to the right of its centre."""
        plane, tracks = scene.plane, scene.tracks
        centre = vector(plane, math.degrees(self.longitude), math.degrees(self.latitude))
        x, y = np.array([centre.imag]), np.array([centre.real])
        ahead = np.exp(1j * (self.course + plane.north(x, y))) * plane.scale(x, y)
        return (tracks.y + 1j * tracks.x - centre) / ahead


def off_gate(spans: Spans, *fields: Any) -> Floats:
    """The least distance from the gate's centre. It is unknown in a recording that has no longitudes."""
    if not spans.scene.recording.geographic:
        return np.full(len(spans), np.nan)
    gate = Gate(*fields)
    return spans.least(spans.scene.derived(gate, lambda: np.abs(gate.offsets(spans.scene))))


OFF_GATE = Function(
    "off_gate",
    "feature",
    off_gate,
    LENGTH,
    (
        Parameter("name", "text"),
        Parameter("longitude", ANGLE),
        Parameter("latitude", ANGLE),
        Parameter("course", ANGLE),
        Parameter("width", LENGTH),
        Parameter("due", TIME),
    ),
    contextual=True,  # It reads where on Earth the flight is, which a rehearsed step does not know.
)


def gates_of(mission: Mission, tables: RuleTables) -> list[Gate]:
    """The gates of a mission's route, in order."""
    subjects = [factor.subject for symbol in tables.below(mission.symbol) for factor in tables.symbols[symbol].factors]
    found = [subject for subject in subjects if isinstance(subject, Call) and subject.function == OFF_GATE.name]
    fields: list[list[Any]] = [[one.value for one in call.arguments if isinstance(one, Constant)] for call in found]
    return sorted({Gate(*own) for own in fields}, key=lambda gate: gate.due)
