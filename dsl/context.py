"""What the names in an expression can mean."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from attrs import field, frozen

from skygram.dsl import syntax
from skygram.dsl.reading import Source
from skygram.dsl.values import Value
from skygram.engine.errors import Location
from skygram.engine.functions import Scope

# A text, a clause's keyword with its subject, a quantity, or a name that is not a key, a label or a function's.
_USE = re.compile(r'"[^"]*"|^(?:where|require|usually) \w+|\d[\d.]* ?(?:m|s|h|g)\b|\b\w+\b(?! ?:|\.\w|\()')
_COMPOUND = re.compile(r"^[^(]* ([-+*/<>=!]=?|and|or|implies|until) ")
_LONGEST_ARGUMENT = 80


class Definitions(Protocol):
    """Names that stand for expressions: the parameters, or the propositions."""

    def __contains__(self, name: str) -> bool: ...
    def __iter__(self) -> Iterator[str]: ...
    def use(self, reference: syntax.Reference, context: "Context") -> Value: ...


@frozen(eq=False)
class Context:
    source: Source
    scope: Scope | None = None
    """Whose functions may be called. With none, the expression is constant."""
    arguments: Mapping[str, Value] = field(factory=dict)
    mission: Mapping[str, Sequence[str]] | None = None
    """Inside a mission, its places, roles and windows. Elsewhere any name is taken on trust."""
    propositions: Definitions | None = None

    def calling(self, scope: Scope | None) -> "Context":
        return Context(self.source, scope, self.arguments, self.mission, self.propositions)

    def locate(self, node: syntax.Node) -> Location:
        return self.source.locate(node.at)

    def quote(self, node: syntax.Expression) -> str:
        return self.source.quote(node.at, node.end)

    def spell_out(self, node: syntax.Expression | syntax.Factor) -> str:
        """The source with arguments written in, so that evidence reads `approach(target)` and not `approach(to)`."""
        text = self.source.quote(node.at, node.end)
        return _USE.sub(self._argument_text, text) if self.arguments else text

    def _argument_text(self, use: re.Match[str]) -> str:
        value = self.arguments.get(use.group())
        if value is None or not 0 < len(value.text) <= _LONGEST_ARGUMENT:
            return use.group()
        return f"({value.text})" if _COMPOUND.search(value.text) else value.text
