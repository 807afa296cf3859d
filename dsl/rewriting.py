"""Writing declarations again with other figures, and with their layout and comments as they are."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from skygram.dsl import syntax
from skygram.dsl.lalr import UNIT_PATTERN
from skygram.dsl.reading import Source
from skygram.dsl.sources import Declared
from skygram.dsl.tracing import Origin
from skygram.engine.distributions import Distribution, Exponential, Interval, LogNormal, Normal
from skygram.engine.units import UNITS

_TOKEN = re.compile(r'(?P<comment>#.*)|"(?:[^"\\\n]|\\.)*"|\S')
_UNIT = re.compile(rf"\d\s*({UNIT_PATTERN})(?:/({UNIT_PATTERN}))?(?!\w)")


class Edit(NamedTuple):
    at: int
    end: int
    text: str
    closed: int = 0
    """Where a bracket that it opens is closed. Of two that open at one place, the outer goes first."""


def enclosing(origin: Origin) -> Declared[syntax.Named] | None:
    """The declaration that holds an origin, if it is of a kind that an importing file can replace."""
    declarations = origin.source.declarations
    index = bisect_right(declarations, origin.node.at, key=lambda node: node.at) - 1
    node = declarations[index] if index >= 0 else None
    return (
        Declared(origin.source, node) if isinstance(node, syntax.Tactic | syntax.Mission | syntax.Parameter) else None
    )


def rewritten(declaration: Declared[syntax.Named], edits: Iterable[Edit]) -> str:
    source, node = declaration.source, declaration.node
    end = node.value.end if isinstance(node, syntax.Parameter) else _closing_brace(source, node.at) + 1
    pieces, done = [f"{type(node).__name__.lower()} "], node.at
    for edit in sorted(edits, key=lambda edit: (edit.at, edit.end, -edit.closed)):
        pieces += [source.text[done : edit.at], edit.text]
        done = edit.end
    return "".join([*pieces, source.text[done:end]])


def _closing_brace(source: Source, at: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(source.text, at):
        depth += (token.group() == "{") - (token.group() == "}")
        if token.group() == "}" and not depth:
            return token.start()
    raise AssertionError("the file has been parsed, so its braces match")


def _end_of_code(source: Source, at: int, before: int) -> int:
    return max(token.end() for token in _TOKEN.finditer(source.text, at, before) if not token.group("comment"))


def _figure(number: float, precision: float) -> str:
    """The number to two significant digits of `precision`."""
    decimals = 1 - math.floor(math.log10(precision))
    return f"{round(number, decimals) + 0.0:.12g}"


def percentage(chance: float) -> str:
    return f"{_figure(100 * chance, 100 * min(chance, 1 - chance))} %"


def spell_distribution(distribution: Distribution, written: str) -> str:
    """The distribution in the first unit of the text that it replaces."""
    unit = _UNIT.search(written)
    names = list(filter(None, unit.groups())) if unit else []
    size = (UNITS[names[0]][0] if names else 1.0) / (UNITS[names[1]][0] if names[1:] else 1.0)

    def quantity(number: float, precision: float) -> str:
        return f"{_figure(number / size, precision / size)} {'/'.join(names)}".strip()

    match distribution:
        case Interval(low, high):
            return f"{quantity(low, high - low)} .. {quantity(high, high - low)}"
        case Normal(mean, deviation):
            return f"normal({quantity(mean, deviation)}, {quantity(deviation, deviation)})"
        case LogNormal(median, factor):
            return f"lognormal({quantity(median, median * min(factor - 1, 1))}, {_figure(factor, factor - 1)})"
        case Exponential(mean):
            return f"exponential({quantity(mean, mean)})"
    raise TypeError(f"{distribution} cannot be written")


def replace(node: syntax.Expression, text: str) -> list[Edit]:
    return [Edit(node.at, node.end, text)]


def set_chance(node: syntax.Node, chance: float) -> list[Edit]:
    """`node` is a written chance, or a `?`, `+` or `*`, which has none and is spelt out."""
    if isinstance(node, syntax.Expression):
        return replace(node, percentage(chance))
    assert isinstance(node, syntax.Wrapped)
    opening = {"?": "chance", "+": "repeat chance", "*": "repeat 0 chance"}[node.operator]
    return [
        Edit(node.at, node.at, f"{opening} {percentage(chance)} {{ ", node.suffix),
        Edit(node.suffix, node.suffix + 1, " }"),
    ]


def set_branch_weight(source: Source, choice: syntax.Choice, index: int, weight: float) -> list[Edit]:
    """Give a weight to a branch that has one already, or that is not the last."""
    option, written, figure = choice.options[index], choice.weights[index], _figure(weight, weight)
    if written:
        return replace(written, figure)
    end = _end_of_code(source, option.at, choice.joints[index])
    if any(isinstance(part, syntax.Wrapped) and part.operator == "recognise" for part in syntax.walk(option)):
        # Without brackets, a `recognise` at the end of the branch would take the weight.
        return [Edit(option.at, option.at, "(", end), Edit(end, end, f") weight {figure}")]
    return [Edit(end, end, f" weight {figure}")]


def set_weight(source: Source, tactic: syntax.Tactic, weight: float) -> list[Edit]:
    written: Sequence[syntax.Property] = [item for item in tactic.each(syntax.Property) if item.key == "weight"]
    if written:
        return replace(written[0].value, _figure(weight, weight))
    brace = next(token.end() for token in _TOKEN.finditer(source.text, tactic.at) if token.group() == "{")
    return [Edit(brace, brace, f"\n  weight {_figure(weight, weight)}")]
