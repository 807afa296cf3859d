"""The syntax tree. `at` and `end` are offsets into the file's text."""

from collections.abc import Iterator
from typing import TypeAlias, TypeVar

from attrs import frozen

from skygram.engine.functions import Sort

T = TypeVar("T")


@frozen(eq=False)
class Node:
    at: int


@frozen(eq=False)
class Expression(Node):
    end: int


@frozen(eq=False)
class Literal(Expression):
    value: float | bool | str
    sort: Sort


@frozen(eq=False)
class Argument(Node):
    key: str | Expression | None
    """A parameter's name, or the feature that a step's argument constrains. None when positional."""
    value: Expression


@frozen(eq=False)
class Reference(Expression):
    """`name`, `name(arguments)` or `label.name(arguments)`."""

    name: str
    path: tuple[str, ...] = ()
    arguments: tuple[Argument, ...] | None = None

    @property
    def bare(self) -> bool:
        return not self.path and self.arguments is None


@frozen(eq=False)
class Operation(Expression):
    """An operator and its operands. A list has the operator `[]`, and a category one of the three slashes."""

    operator: str
    operands: tuple[Expression, ...]


@frozen(eq=False)
class Temporal(Expression):
    operator: str
    operands: tuple[Expression, ...]
    bounds: tuple[tuple[Expression, ...], ...]
    """Those written before and after the operand: each an upper limit, or a lower and an upper one."""


@frozen(eq=False)
class Attribute(Node):
    """`key: value` in a block, or `key = value` in a preset."""

    key: str
    value: Expression


@frozen(eq=False)
class Formal(Node):
    name: str
    default: Expression | None


@frozen(eq=False)
class Factor(Node):
    end: int
    strength: str
    subject: Expression
    model: Expression | None
    against: Expression | None
    per: Expression | None


@frozen(eq=False)
class Action(Node):
    when: str
    call: Reference


@frozen(eq=False)
class Handler(Node):
    trigger: Reference
    body: "Body"


@frozen(eq=False)
class Property(Node):
    """`task`, `intent`, `weight` or a group's `of`."""

    key: str
    value: Expression


@frozen(eq=False)
class Draw(Node):
    name: str
    distribution: Expression


@frozen(eq=False)
class Sequence(Node):
    parts: "tuple[Body, ...]"


@frozen(eq=False)
class Choice(Node):
    options: "tuple[Body, ...]"
    weights: tuple[Expression | None, ...]
    joints: tuple[int, ...]
    """Where each `or` stands."""


@frozen(eq=False)
class Wrapped(Node):
    """A body under `?`, `+`, `*`, `each`, `together`, `chance`, `repeat` or `recognise`."""

    operator: str
    body: "Body"
    chance: Expression | None = None
    count: Expression | None = None
    suffix: int = 0
    """Where its `?`, `+` or `*` stands."""


@frozen(eq=False)
class Conditional(Node):
    condition: Expression
    body: "Body"
    otherwise: "Body | None"


@frozen(eq=False)
class Labelled(Node):
    label: str
    body: "Body"


@frozen(eq=False)
class Block(Node):
    """A step with a trailing block."""

    body: "Body"
    items: tuple[Node, ...]


Body: TypeAlias = Reference | Operation | Sequence | Choice | Wrapped | Conditional | Labelled | Block


@frozen(eq=False)
class Named(Node):
    """Something that is declared under a name. `at` is where the name stands."""

    name: str


@frozen(eq=False)
class Import(Named):
    quoted: bool


@frozen(eq=False)
class Category(Named):
    plural: bool


@frozen(eq=False)
class Combinator(Named):
    layer: str
    inputs: tuple[Expression, ...]
    output: Expression


@frozen(eq=False)
class Replacement(Node):
    child: Body
    parent: Expression
    weight: Expression | None


@frozen(eq=False)
class Parameter(Named):
    value: Expression


@frozen(eq=False)
class Preset(Named):
    cases: tuple[tuple[Expression, tuple[Attribute, ...]], ...]


@frozen(eq=False)
class Background(Named):
    distribution: Expression
    tolerance: Expression | None


@frozen(eq=False)
class Start(Node):
    category: Expression


@frozen(eq=False)
class Type(Named):
    like: Reference | None
    attributes: tuple[Attribute, ...]


@frozen(eq=False)
class AttributeSort(Named):
    sort: Reference


@frozen(eq=False)
class Definition(Named):
    """What tactics, groups and missions share: categories, and a block of items."""

    categories: tuple[Expression, ...]
    items: tuple[Node, ...]

    def each(self, kind: type[T]) -> list[T]:
        return [item for item in self.items if isinstance(item, kind)]


@frozen(eq=False)
class Tactic(Definition):
    formals: tuple[Formal, ...]
    bodies: tuple[Body, ...]


@frozen(eq=False)
class Group(Definition):
    pass


@frozen(eq=False)
class Mission(Definition):
    pass


@frozen(eq=False)
class Place(Named):
    position: Expression | None
    finder: Reference | None
    radius: Expression | None


@frozen(eq=False)
class Window(Named):
    value: Expression | None


@frozen(eq=False)
class Team(Named):
    members: tuple[Expression, Reference]
    stores: tuple[tuple[Expression, Reference], ...]
    body: Body | None
    attributes: tuple[Attribute, ...]


@frozen(eq=False)
class Clause(Named):
    kind: str
    formals: tuple[Formal, ...]
    title: str | None
    formula: Expression | None
    attributes: tuple[Attribute, ...]


@frozen(eq=False)
class Review(Named):
    clauses: tuple[Clause, ...]


def walk(*bodies: Body) -> Iterator[Body]:
    """Every part that is written in the bodies, whether or not the parameters leave it in. Handlers are left out."""
    pending = list(bodies)
    while pending:
        yield (part := pending.pop())
        match part:
            case Sequence(parts=parts) | Choice(options=parts):
                pending += parts
            case Conditional(body=body, otherwise=otherwise):
                pending += [body, otherwise] if otherwise else [body]
            case Labelled(body=body) | Wrapped(body=body) | Block(body=body):
                pending.append(body)


def labels(*bodies: Body) -> list[str]:
    return [part.label for part in walk(*bodies) if isinstance(part, Labelled)]
