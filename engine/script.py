"""The form that tactics compile to, and that tactic plugins return."""

from attrs import frozen

__all__ = ["TacticPlugin"]


@frozen
class TacticPlugin:
    name: str
