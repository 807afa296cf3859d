"""Building the syntax tree while Lark parses. Each method has the name of a rule in sky.lark."""

import re
from typing import Any

from attrs import evolve
from lark import Token, Transformer, v_args

from skygram.dsl import syntax
from skygram.dsl.syntax import Body, Expression, Node, Reference
from skygram.engine.units import NUMBER, UNITS

_QUANTITY = re.compile(r"([0-9.]+(?:[eE][+-]?[0-9]+)?)\s*(.*)")


class MisplacedError(Exception):
    """Text that the grammar admits for simplicity's sake, and the language does not."""

    def __init__(self, at: int, message: str) -> None:
        self.at, self.message = at, message


def _at(token: Token) -> int:
    return token.start_pos or 0


def _end(token: Token) -> int:
    return _at(token) + len(token)


def _unquoted(token: Token) -> str:
    return re.sub(r'\\(["\\])', r"\1", token[1:-1])


@v_args(inline=True)
class Builder(Transformer[Token, Any]):
    def file(self, *declarations: Node | list[Node]) -> tuple[Node, ...]:
        return tuple(node for item in declarations for node in (item if isinstance(item, list) else [item]))

    def import_(self, name: Token) -> Node:
        quoted = name.type == "TEXT"
        return syntax.Import(_at(name), _unquoted(name) if quoted else str(name), quoted)

    def categories(self, plural: Token | None, *names: Token) -> list[Node]:
        return [syntax.Category(_at(name), str(name), plural is not None) for name in names]

    def combinator(self, layer: Token, name: Token, *patterns: Expression) -> Node:
        return syntax.Combinator(_at(name), str(name), str(layer), patterns[:-1], patterns[-1])

    def replacement(self, child: Body, parent: Expression, weight: Expression | None) -> Node:
        return syntax.Replacement(child.at, child, parent, weight)

    def parameter(self, name: Token, value: Expression) -> Node:
        return syntax.Parameter(_at(name), str(name), value)

    def preset(self, name: Token, *cases: Any) -> Node:
        return syntax.Preset(_at(name), str(name), cases)

    def case(self, value: Expression, *assignments: syntax.Attribute) -> Any:
        return value, assignments

    def background(self, name: Token, distribution: Expression, tolerance: Expression | None) -> Node:
        return syntax.Background(_at(name), str(name), distribution, tolerance)

    def start(self, category: Expression) -> Node:
        return syntax.Start(category.at, category)

    def type(self, name: Token, like: Token | None, attributes: tuple[syntax.Attribute, ...]) -> Node:
        return syntax.Type(_at(name), str(name), self.word(like) if like else None, attributes)

    def attribute_sorts(self, *children: Any) -> list[Node]:
        *names, sort = children
        return [syntax.AttributeSort(_at(name), str(name), sort) for name in names]

    def attribute(self, key: Token, value: Expression) -> Node:
        return syntax.Attribute(_at(key), str(key), value)

    assignment = attribute

    def attributes(self, *items: Any) -> tuple[Any, ...]:
        return items

    formals = entries = stores = counted = bound = attributes

    def slash(self, token: Token) -> Token:
        return token

    clause_kind = slash

    def tactic(self, name: Token, formals: Any, categories: Any, *items: Node) -> Node:
        bodies, others = [], []
        for item in items:
            if isinstance(item, syntax.Choice) and len(item.options) == 1 and item.weights[0]:
                # With no rival branch, a weight after the body is the tactic's own.
                others.append(self.weight(item.weights[0]))
                bodies.append(item.options[0])
            elif isinstance(item, Body):
                bodies.append(item)
            else:
                others.append(item)
        return syntax.Tactic(_at(name), str(name), categories or (), tuple(others), formals or (), tuple(bodies))

    def group(self, name: Token, categories: Any, *items: Node) -> Node:
        return syntax.Group(_at(name), str(name), categories or (), items)

    def mission(self, name: Token, categories: Any, *items: Node) -> Node:
        return syntax.Mission(_at(name), str(name), categories or (), items)

    def review(self, name: Token, *clauses: syntax.Clause) -> Node:
        return syntax.Review(_at(name), str(name), clauses)

    def formal(self, name: Token, default: Expression | None = None) -> Node:
        return syntax.Formal(_at(name), str(name), default)

    def task(self, text: Token) -> Node:
        return syntax.Property(_at(text), "task", self.literal(text))

    def intent(self, name: Token) -> Node:
        return syntax.Property(_at(name), "intent", self.word(name))

    def weight(self, value: Expression) -> Node:
        return syntax.Property(value.at, "weight", value)

    def members(self, category: Expression) -> Node:
        return syntax.Property(category.at, "of", category)

    def factor(self, strength: Token, subject: Expression, *parts: Expression | None) -> Node:
        end = max(part.end for part in (subject, *parts) if part)
        return syntax.Factor(_at(strength), end, str(strength), subject, *parts)

    link = factor

    def action(self, when: Token, call: Reference) -> Node:
        return syntax.Action(_at(when), str(when), call)

    def handler(self, trigger: Reference, body: Body) -> Node:
        return syntax.Handler(trigger.at, trigger, body)

    def draw(self, name: Token, distribution: Expression) -> Node:
        return syntax.Draw(_at(name), str(name), distribution)

    def place(self, name: Token, *parts: Any) -> Node:
        return syntax.Place(_at(name), str(name), *parts)

    def window(self, name: Token, value: Expression | None) -> Node:
        return syntax.Window(_at(name), str(name), value)

    def team(self, name: Token, members: Any, stores: Any, body: Body | None, attributes: Any) -> Node:
        if body is not None and attributes is None:
            body, attributes = _detach_attributes(body)
        return syntax.Team(_at(name), str(name), members, stores or (), body, attributes or ())

    def clause(self, kind: Token, name: Token, formals: Any, title: Token | None, formula: Any, *rest: Any) -> Node:
        return syntax.Clause(_at(name), str(name), str(kind), formals or (), title and _unquoted(title), formula, rest)

    def body(self, *children: Any) -> Any:
        options, weights = zip(*children[::2], strict=True)
        joints = tuple(map(_at, children[1::2]))
        return options[0] if weights == (None,) else syntax.Choice(options[0].at, options, weights, joints)

    def grouped(self, opening: Token, body: Body) -> Node:
        """What is in brackets begins at the bracket. A category stays an expression, since a slash may follow."""
        return evolve(body, at=_at(opening)) if isinstance(body, Expression) else syntax.Sequence(_at(opening), (body,))

    def branch(self, *children: Any) -> tuple[Body, Expression | None]:
        *parts, weight = children
        return parts[0] if len(parts) == 1 else syntax.Sequence(parts[0].at, tuple(parts)), weight

    def labelled(self, label: Token, body: Body) -> Node:
        return syntax.Labelled(_at(label), str(label), body)

    def suffixed(self, body: Body, operator: Token) -> Node:
        return syntax.Wrapped(body.at, str(operator), body, suffix=_at(operator))

    def block(self, body: Body, *items: Node) -> Node:
        return syntax.Block(body.at, body, items)

    def layer(self, keyword: Token, body: Body) -> Node:
        return syntax.Wrapped(_at(keyword), str(keyword), body)

    def repetition(self, keyword: Token, count: Expression | None, chance: Expression | None, body: Body) -> Node:
        return syntax.Wrapped(_at(keyword), "repeat", body, chance, count)

    def chance(self, keyword: Token, chance: Expression, body: Body) -> Node:
        return syntax.Wrapped(_at(keyword), "chance", body, chance)

    def recognised(self, keyword: Token, body: Body, weight: Expression | None) -> Node:
        return syntax.Wrapped(_at(keyword), "recognise", body, weight)

    def conditional(self, keyword: Token, condition: Expression, body: Body, otherwise: Body | None) -> Node:
        return syntax.Conditional(_at(keyword), condition, body, otherwise)

    def braces(self, brace: Token, body: Body | None) -> Body:
        return body or syntax.Sequence(_at(brace), ())

    def infix(self, left: Node, operator: Token, right: Node) -> Node:
        if not isinstance(left, Expression) or not isinstance(right, Expression):
            raise MisplacedError(_at(operator), f"'{operator}' joins categories, not steps")
        return syntax.Operation(left.at, right.end, str(operator), (left, right))

    def prefix(self, operator: Token, operand: Expression) -> Node:
        return syntax.Operation(_at(operator), operand.end, "negate" if operator == "-" else "not", (operand,))

    def temporal(self, operator: Token, before: Any, operand: Expression, after: Any) -> Node:
        end = (after[-1] if after else operand).end
        return syntax.Temporal(_at(operator), end, str(operator), (operand,), tuple(filter(None, (before, after))))

    def until(self, left: Expression, _: Token, before: Any, right: Expression, after: Any) -> Node:
        end = (after[-1] if after else right).end
        return syntax.Temporal(left.at, end, "until", (left, right), tuple(filter(None, (before, after))))

    def bracketed(self, opening: Token, inner: Expression, closing: Token) -> Node:
        return evolve(inner, at=_at(opening), end=_end(closing))

    def listing(self, opening: Token, *rest: Any) -> Node:
        return syntax.Operation(_at(opening), _end(rest[-1]), "[]", rest[:-1])

    def literal(self, token: Token) -> syntax.Literal:
        at, end = _at(token), _end(token)
        if token.type == "TEXT":
            return syntax.Literal(at, end, _unquoted(token), "text")
        quantity = _QUANTITY.fullmatch(token)
        if quantity is None:
            return syntax.Literal(at, end, token == "true", "truth")
        number, unit = quantity.groups()
        size, dimension = UNITS.get(unit, (1.0, NUMBER))
        if unit and unit not in UNITS:
            above, _, below = unit.partition("/")
            if above not in UNITS or below not in UNITS:
                raise MisplacedError(at, f"'{unit}' is not a unit")
            size, dimension = UNITS[above][0] / UNITS[below][0], UNITS[above][1] / UNITS[below][1]
        return syntax.Literal(at, end, float(number) * size, dimension)

    def word(self, name: Token) -> Reference:
        return Reference(_at(name), _end(name), str(name))

    def reference(self, *children: Any) -> Node:
        *path, name, call = children
        arguments, end = call or (None, _end(name))
        return Reference(_at(children[0]), end, str(name), tuple(map(str, path)), arguments)

    def arguments(self, *children: Any) -> Any:
        return children[:-1], _end(children[-1])

    def argument(self, *children: Any) -> Node:
        first, value = children[0], children[-1]
        if isinstance(first, Token):
            return syntax.Argument(_at(first), str(first), value)
        return syntax.Argument(first.at, first if len(children) == 2 else None, value)


def _detach_attributes(body: Body) -> tuple[Body, tuple[Any, ...]]:
    """A team's block of attributes is parsed as the trailing block of the last step that it flies."""
    match body:
        case syntax.Block(items=items) if all(isinstance(item, syntax.Attribute) for item in items):
            return body.body, items
        case syntax.Labelled():
            last, attributes = _detach_attributes(body.body)
            return evolve(body, body=last), attributes
        case syntax.Sequence(parts=(*others, last)) if others:
            last, attributes = _detach_attributes(last)
            return evolve(body, parts=(*others, last)), attributes
        case syntax.Choice(options=(*others, last)):
            last, attributes = _detach_attributes(last)
            return evolve(body, options=(*others, last)), attributes
    return body, ()
