"""The attributes that each kind of clause may have, and which clauses are in force."""

import re
from collections.abc import Iterator, Mapping
from types import MappingProxyType

from skygram.engine.errors import InputError, did_you_mean
from skygram.engine.expressions import Constant, Expression, Name
from skygram.engine.tables import Clause, Mission, RuleTables
from skygram.engine.units import UNITS

__all__ = ["BLANK", "text_of"]

_SENTENCES = ("if_so", "if_not")
KEYS: Mapping[str, tuple[str, ...]] = MappingProxyType(
    {
        "proposition": (*_SENTENCES, "candidate"),
        "phase": (),
        "activity": (),
        "objective": (*_SENTENCES, "each", "owner", "settled", "weight"),
        "tactical": (*_SENTENCES, "element", "phase", "settled", "weight"),
        "contract": (*_SENTENCES, "each", "owner", "when", "settled", "weight"),
        "focus": ("if_so", "each", "weight"),
        "property": (*_SENTENCES, "each", "when", "settled", "of"),
    }
)
_REQUIRED = MappingProxyType({"tactical": "element", "contract": "when"})

BLANK = re.compile(r"\{(\w+)(?::([^{}]*))?\}")
"""What a sentence leaves to be filled in: `{who}`, or a quantity and its unit, such as `{value:nm}`."""
_BLANKS = ("who", "was", "other", "delay", "value", "limit")


def clauses_in_force(tables: RuleTables, mission: Mission | None, kind: str) -> dict[str, Clause]:
    """The clauses of one kind by name, in the order declared.

    A mission refines the general propositions and activities. A user's top-level objective, on the other hand,
    is written to replace the one that an imported mission has.
    """
    general, particular = tables.clauses, mission.clauses if mission else ()
    ordered = (*general, *particular) if kind in ("proposition", "activity") else (*particular, *general)
    return {clause.name: clause for clause in ordered if clause.kind == kind}


def text_of(clause: Clause, key: str) -> str | None:
    """An attribute that is a text or a bare name."""
    value = clause.attributes.get(key)
    if isinstance(value, Name):
        return value.name
    return value.value if isinstance(value, Constant) and isinstance(value.value, str) else None


def check_clauses(tables: RuleTables) -> None:
    """Refuse a clause that a debrief could not score."""
    everywhere = [clause for mission in tables.missions.values() for clause in mission.clauses]
    for own, visible in [(tables.clauses, everywhere), *((each.clauses,) * 2 for each in tables.missions.values())]:
        phases = [clause.name for clause in (*visible, *tables.clauses) if clause.kind == "phase"]
        for clause in own:
            if clause.kind in KEYS:
                for message, hint in _faults(clause, phases, tables):
                    raise InputError(f"{clause.kind} '{clause.name}' {message}", clause.location, hint)


def _faults(clause: Clause, phases: list[str], tables: RuleTables) -> Iterator[tuple[str, str | None]]:
    keys, attributes = KEYS[clause.kind], clause.attributes
    for key in attributes:
        if key not in keys:
            yield f"has no attribute '{key}'", did_you_mean(key, keys) if keys else "It takes a formula alone."
    if clause.formula is None:
        yield "needs a formula", "Write it first inside the braces, before any attribute."
    if (required := _REQUIRED.get(clause.kind)) and required not in attributes:
        yield f"needs the attribute '{required}'", None
    if "phase" in attributes and (phase := text_of(clause, "phase") or "") not in phases:
        yield f"names the phase '{phase}', which is not declared", did_you_mean(phase, phases)
    if "candidate" in attributes and text_of(clause, "candidate") not in ("never", "eventually"):
        yield 'can be a candidate for "never" or for "eventually"', None
    if "of" in attributes and text_of(clause, "of") not in ("truth", "parse"):
        yield 'can be of the "truth" or of the "parse"', None
    if "weight" in attributes and not _is_number(attributes["weight"]):
        yield "needs a plain number for its weight", None
    for key in attributes.keys() & {"each", "element", "owner"}:
        if not _may_be_role(attributes[key]):
            yield f"needs a role for '{key}'", None
    for key in attributes.keys() & set(_SENTENCES):
        yield from _sentence_faults(text_of(clause, key), tables)


def _sentence_faults(sentence: str | None, tables: RuleTables) -> Iterator[tuple[str, str | None]]:
    if sentence is None:
        yield "needs its sentences in quotes", None
    for name, unit in BLANK.findall(sentence or ""):
        if name not in _BLANKS and not isinstance(tables.parameters.get(name), int | float):
            yield f"cannot fill in {{{name}}}", did_you_mean(name, [*_BLANKS, *tables.parameters])
        if unit and unit not in UNITS:
            yield f"cannot show {{{name}}} in '{unit}'", did_you_mean(unit, UNITS)


def _is_number(expression: Expression) -> bool:
    return isinstance(expression, Constant) and isinstance(expression.value, int | float)


def _may_be_role(expression: Expression) -> bool:
    if isinstance(expression, Name):
        return expression.sort in ("role", "proposition")
    return not isinstance(expression, Constant)
