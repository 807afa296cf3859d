"""Propositions, objectives and the other clauses of a review."""

from collections.abc import Iterator, Mapping, Sequence

from attrs import evolve

from skygram.dsl import syntax
from skygram.dsl.attributes import unique_attributes
from skygram.dsl.binding import bind, split_arguments
from skygram.dsl.context import Context
from skygram.dsl.formals import arguments_of, declared_sort, is_required
from skygram.dsl.resolver import Resolver
from skygram.dsl.sources import Declared
from skygram.dsl.values import Value, ValueSort
from skygram.engine.errors import InputError
from skygram.engine.expressions import Name
from skygram.engine.tables import Clause

_Clause = Declared[syntax.Clause]
_SORTS: Mapping[str, ValueSort] = {"when": "truth", "settled": "truth", "phase": "text"}


class Clauses:
    """The clauses of one mission, or those of none. They can use each other's propositions and the `shared` ones."""

    def __init__(
        self,
        own: Sequence[_Clause],
        shared: Sequence[_Clause],
        mission: Mapping[str, Sequence[str]] | None,
        resolver: Resolver,
    ) -> None:
        self._mission, self._resolver = mission, resolver
        self._own: dict[tuple[str, str], _Clause] = {}
        for clause in own:
            key = (clause.node.kind, clause.node.name)
            if key in self._own and self._own[key].source is clause.source:
                message = f"the {key[0]} '{key[1]}' is already declared on line {self._own[key].location.line}"
                resolver.diagnostics.error(message, clause.location)
            self._own[key] = clause
        self._propositions = {c.node.name: c for c in (*shared, *own) if c.node.kind == "proposition"}
        self._values: dict[_Clause, Value] = {}
        self._open: list[_Clause] = []

    def __contains__(self, name: str) -> bool:
        return name in self._propositions

    def __iter__(self) -> Iterator[str]:
        return iter(self._propositions)

    def compile(self) -> tuple[Clause, ...]:
        clauses = []
        for declaration in self._own.values():
            node = declaration.node
            with self._resolver.diagnostics.recovering(declaration.location):
                if not node.formals:
                    clauses.append(self._clause(declaration))
                elif node.kind != "proposition":
                    raise InputError(f"only a proposition can have parameters, and '{node.name}' is not one")
        return tuple(clauses)

    def _clause(self, declaration: _Clause) -> Clause:
        node, context = declaration.node, self._context(declaration)
        attributes = {}
        for key, item in unique_attributes(node.attributes, declaration.source).items():
            with self._resolver.diagnostics.recovering():
                attributes[key] = self._resolver.attribute(item.value, context, _SORTS.get(key, "any"))
        formula = None
        if node.kind == "proposition":
            formula = self._formula(declaration, {}).expression
        elif node.formula:
            formula = self._resolver.typed(node.formula, context, "truth").expression
        return Clause(node.kind, node.name, node.title, formula, attributes, declaration.location)

    def _context(self, declaration: _Clause) -> Context:
        return Context(declaration.source, "signal", mission=self._mission, propositions=self)

    def use(self, reference: syntax.Reference, context: Context) -> Value:
        """A proposition with parameters is written out in place. Any other is referred to by name."""
        declaration = self._propositions[reference.name]
        formals = {formal.name: formal for formal in declaration.node.formals}
        required = {name: is_required(formal) for name, formal in formals.items()}
        nodes = bind(reference.name, required, *split_arguments(reference), context.locate(reference))
        given = {k: self._resolver.value(n, context, declared_sort(formals[k]) or "any") for k, n in nodes.items()}
        value = self._formula(declaration, given)
        return value if formals else Value(Name("proposition", reference.name), "any" if value.items else value.sort)

    def _formula(self, declaration: _Clause, given: Mapping[str, Value]) -> Value:
        node = declaration.node
        if declaration in self._values:
            return self._values[declaration]
        if declaration in self._open:
            cycle = [*self._open[self._open.index(declaration) :], declaration]
            path = " -> ".join(link.node.name for link in cycle)
            raise InputError(f"propositions depend on each other: {path}", declaration.location)
        if node.formula is None:
            raise InputError(f"the proposition '{node.name}' has no formula", declaration.location)
        self._open.append(declaration)
        try:
            context = self._context(declaration)
            context = evolve(context, arguments=arguments_of(node.formals, given, context, self._resolver))
            value = self._resolver.conform(self._resolver.value(node.formula, context), "any", context)
            if value.sort == "text" and isinstance(node.formula, syntax.Reference):
                value = self._resolver.known_value(node.formula, context)
        finally:
            self._open.pop()
        if not node.formals:
            self._values[declaration] = value
        return value
