"""Reading the items that tactics, groups and missions have at most one of."""

import re
from collections.abc import Sequence
from typing import Any

from skygram.dsl import syntax
from skygram.dsl.context import Context
from skygram.dsl.diagnostics import suggest
from skygram.dsl.resolver import Resolver
from skygram.dsl.slips import unit_hint
from skygram.engine.errors import InputError

_CLAUSE_KEYWORDS = ("then", "where", "require", "usually", "against", "finally", "weight", "intent", "task", "draw")
_BODY_KEYWORDS = ("or", "if", "else", "on", "do", "each", "together", "repeat", "chance", "recognise")
RESERVED = frozenset((*_CLAUSE_KEYWORDS, *_BODY_KEYWORDS))
"""No step could be called by one of these names."""


def body_of(node: syntax.Tactic, context: Context) -> syntax.Body:
    if not node.bodies:
        raise InputError(f"'{node.name}' has no steps", context.locate(node), "'plain' stands for any flying.")
    if len(node.bodies) > 1:
        raise _stray_step(node.bodies, context)
    return node.bodies[0]


def _stray_step(bodies: Sequence[syntax.Body], context: Context) -> InputError:
    """A misspelt keyword or unit reads as a step, and so as a second body."""
    for body in bodies:
        location = context.locate(body)
        word = re.split(r"\W", location.source[location.column - 1 :])[0]
        if hint := suggest(word, _CLAUSE_KEYWORDS, cutoff=0.75):
            return InputError(f"'{word}' is out of place", location, hint)
        if word and (hint := unit_hint(location.source[: location.column - 1])):
            return InputError(f"'{word}' is not a unit", location, hint)
    hint = "Join this step to the last with 'then' or 'or'."
    return InputError("a tactic has one body", context.locate(bodies[1]), hint)


def property_of(node: syntax.Definition, key: str, context: Context) -> syntax.Expression | None:
    found = [item for item in node.each(syntax.Property) if item.key == key]
    if len(found) > 1:
        raise InputError(f"'{node.name}' has its '{key}' already", context.locate(found[1]))
    return found[0].value if found else None


def weight_of(node: syntax.Definition, context: Context, resolver: Resolver) -> float:
    weight = property_of(node, "weight", context)
    return resolver.number(weight, context) if weight else 1.0


def purpose_of(node: syntax.Definition, context: Context) -> dict[str, Any]:
    """The `task` and `intent` of a symbol."""
    task, intent = (property_of(node, key, context) for key in ("task", "intent"))
    stance = context.quote(intent) if intent else None
    if intent and stance not in ("offensive", "defensive"):
        raise InputError(f"an intent is 'offensive' or 'defensive', not '{stance}'", context.locate(intent))
    return {"task": task.value if isinstance(task, syntax.Literal) else None, "intent": stance}
