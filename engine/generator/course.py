"""What one pilot has flown, and the spells of it that make up a member's history."""

from typing import NamedTuple

from attrs import Factory, define

from skygram.engine.flight import Manoeuvre, Spline, Trajectory
from skygram.engine.generator.nodes import Node


@define(eq=False)
class Course:
    trajectory: Trajectory
    pieces: list[tuple[str, float]] = Factory(list)
    """The kinematic and the end time of each true segment."""
    activities: list[tuple[Node, float]] = Factory(list)
    """The stages of the `start` category, each with the time up to which it counts as one."""

    def add(self, manoeuvre: Manoeuvre, time: float) -> None:
        self.trajectory.extend(manoeuvre.trajectory, time)
        self.pieces += [(kinematic, time + end) for kinematic, end in manoeuvre.pieces]

    def cut(self, time: float) -> None:
        self.trajectory.cut(time)
        kept = [piece for piece in self.pieces if piece[1] < time]
        self.pieces = kept + [(kinematic, time) for kinematic, _ in self.pieces[len(kept) : len(kept) + 1]]


class Spell(NamedTuple):
    """A member follows a course from `begin` to `end`: its own, or its lead's at an offset."""

    begin: float
    end: float
    course: Course
    offset: Spline[complex] | None = None
    stack: float = 1.0
    """Its height over the course's. As a ratio, it keeps members apart aloft and level on the ground."""
