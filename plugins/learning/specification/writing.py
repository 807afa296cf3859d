"""A learned standard as `.sky` objectives, for a commander to read, edit and debrief by."""

import re
from collections.abc import Iterator, Mapping, Sequence
from textwrap import indent
from typing import NamedTuple

from skygram.engine.api import InputError
from skygram.plugins.learning.specification.clauses import Conjunct
from skygram.plugins.learning.specification.posterior import Posterior

PREFACE = """\
# Learned from labelled missions. Each objective is the likeliest formula, with each clause's probability beside it.
# Delete a line to drop its clause. Take the # off the start of a line to add one.
"""


class Heading(NamedTuple):
    """What an objective is called. A tactical one also has an element, and may have a phase."""

    title: str | None = None
    element: str | None = None
    phase: str | None = None


def to_sky(
    objectives: Mapping[str, Posterior], imports: Sequence[str], mission: str | None, headings: Mapping[str, Heading]
) -> str:
    """`imports` define the propositions. The objectives replace those of `mission` that have the same names."""
    head = "\n".join(f"import {name}" for name in imports) or "# Import or define the propositions here."
    blocks = []
    for name, posterior in objectives.items():
        block = "\n".join(_objective(name, posterior, headings.get(name, Heading())))
        # An objective with no clause would pass every mission, in place of one that may know better.
        blocks.append(block if posterior.best else f"# No clause was learned for {name}.\n{indent(block, '# ')}")
    body = "\n\n".join(blocks)
    if mission:
        body = f"review {mission} {{\n{indent(body, '  ')}\n}}"
    return f"{PREFACE}\n{head}\n\n{body}\n"


def quoted(text: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", text).replace("\n", " ") + '"'


def _objective(name: str, posterior: Posterior, heading: Heading) -> Iterator[str]:
    title = f" {quoted(heading.title)}" if heading.title else ""
    yield f"{'tactical' if heading.element else 'objective'} {_name(name)}{title} {{"
    # With `true` first every clause starts with `and`, so any line can go.
    yield "  true"
    shown = posterior.best | posterior.rivals
    lines = {
        clause: f"{'' if clause in posterior.best else '# '}and {_formula(clause, posterior.candidates.guards)}"
        for clause in shown
    }
    width = max(map(len, lines.values()), default=0)
    for clause, line in lines.items():
        yield f"  {line:{width}}  # {shown[clause]:.2f}{f', {clause}' if clause.kind == 'order' else ''}"
    if heading.element:
        yield f"  element: {_name(heading.element)}"
        if heading.phase:
            yield f"  phase: {_name(heading.phase)}"
    yield "}"


def _formula(clause: Conjunct, guards: Mapping[str, str]) -> str:
    first = _name(clause.first)
    if clause.kind == "never":
        return f"never {first}"
    formula = f"(not {_name(clause.second)} until {first})" if clause.kind == "order" else f"eventually {first}"
    return f"({_name(guards[clause.first])} implies {formula})" if clause.first in guards else formula


def _name(name: str) -> str:
    if not re.fullmatch(r"[^\W\d]\w*", name):
        raise InputError(f"{name!r} cannot be a name in a .sky file", hint="Use letters, digits and underscores.")
    return name
