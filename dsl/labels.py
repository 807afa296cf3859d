"""Moving each factor down to the lowest labelled part that holds all its operands."""

from collections.abc import Callable, Iterator
from typing import cast

from attrs import evolve

from skygram.engine.expressions import Call, Expression, calls
from skygram.engine.script import Choice, Part, Script, Step, Then, Where


def as_part(script: Script) -> Part:
    """The script as a part that has no label yet."""
    return script if isinstance(script, Part) and script.label is None else Part(script)


def push_down(part: Part) -> Part:
    """A clause on a label that is not in this body stays, since it may be that of a tactic below."""
    if not any(call.of for clause in part.where for call in _features(clause)):
        return part
    body, kept = part.body, []
    present = set(labels_in(body))
    for clause in part.where:
        labels = {call.of[0] if call.of else None for call in _features(clause)}
        if len(labels) == 1 and (label := labels.pop()) and label in present:
            body = _attach(body, label, evolve(clause, subject=_shortened(cast(Expression, clause.subject))))
        else:
            kept.append(clause)
    return evolve(part, body=body, where=kept)


def _features(clause: Where) -> Iterator[Call]:
    return calls(cast(Expression, clause.subject))


def _shortened(expression: Expression) -> Expression:
    if not isinstance(expression, Call):
        return expression
    return evolve(expression, arguments=tuple(map(_shortened, expression.arguments)), of=expression.of[1:])


def children(script: Script) -> tuple[Script, ...]:
    if isinstance(script, Then | Choice):
        return script.parts if isinstance(script, Then) else script.options
    return () if isinstance(script, Step) else (script.body,)


def map_children(script: Script, change: Callable[[Script], Script]) -> Script:
    if isinstance(script, Then):
        return Then(*map(change, script.parts))
    if isinstance(script, Choice):
        return Choice(*map(change, script.options), weights=script.weights, origin=script.origin)
    return script if isinstance(script, Step) else evolve(script, body=change(script.body))


def labels_in(script: Script) -> Iterator[str]:
    if isinstance(script, Part) and script.label:
        yield script.label
    for child in children(script):
        yield from labels_in(child)


def _attach(script: Script, label: str, clause: Where) -> Script:
    if isinstance(script, Part) and script.label == label:
        return evolve(script, where=[*script.where, clause])
    return map_children(script, lambda child: _attach(child, label, clause))
