"""The attributes of types and teams. They are free, but one that the grammar knows must keep its sort."""

from collections.abc import Sequence
from typing import Any

from skygram.dsl import syntax
from skygram.dsl.context import Context
from skygram.dsl.diagnostics import suggest
from skygram.dsl.parameters import as_text, like
from skygram.dsl.reading import Source
from skygram.dsl.resolver import Resolver
from skygram.dsl.sources import Declared, Namespace, declared
from skygram.dsl.values import SORTS, Value, ValueSort
from skygram.engine.errors import InputError, Location, did_you_mean
from skygram.engine.expressions import Expression
from skygram.engine.units import Dimension

TEAM_FIELDS = ("role", "side", "chance", "required")


def unique_attributes(attributes: Sequence[syntax.Attribute], source: Source) -> dict[str, syntax.Attribute]:
    result = {}
    for attribute in attributes:
        if attribute.key in result:
            raise InputError(f"'{attribute.key}' is given twice", source.locate(attribute.at))
        result[attribute.key] = attribute
    return result


class Attributes:
    def __init__(self, sources: Sequence[Source], types: Namespace[syntax.Type], resolver: Resolver) -> None:
        self._types, self._resolver = types, resolver
        self._declared: dict[str, ValueSort] = {}
        for declaration in declared(sources, syntax.AttributeSort):
            sort = declaration.node.sort
            if sort.name in SORTS:
                self._declared[declaration.node.name] = SORTS[sort.name]
            else:
                location = declaration.source.locate(sort.at)
                resolver.diagnostics.error(f"there is no sort '{sort.name}'", location, did_you_mean(sort.name, SORTS))
        self._values: dict[str, dict[str, Value]] = {}
        for name in types:
            with resolver.diagnostics.recovering():
                self._values[name] = self._of_type(types.find(name))

    @property
    def of_types(self) -> dict[str, dict[str, Any]]:
        return {name: {key: value.plain for key, value in values.items()} for name, values in self._values.items()}

    def _of_type(self, declaration: Declared[syntax.Type]) -> dict[str, Value]:
        values: dict[str, Value] = {}
        for ancestor in reversed(self._lineage(declaration)):
            context, inherited = Context(ancestor.source), dict(values)
            for key, item in unique_attributes(ancestor.node.attributes, ancestor.source).items():
                value = as_text(self._resolver.value(item.value, context))
                if key in inherited:
                    value = like(inherited[key], value)
                elif isinstance(sort := self._declared.get(key), Dimension):
                    value = self._resolver.conform(value, sort, context)
                elif key not in self._declared and (hint := suggest(key, inherited, cutoff=0.85)):
                    self._warn(key, context.locate(item), hint)
                values[key] = value
        return values

    def _lineage(self, declaration: Declared[syntax.Type]) -> list[Declared[syntax.Type]]:
        """A type and its ancestors. `type a like a` extends the `a` of an imported file."""
        lineage = [declaration]
        while parent := lineage[-1].node.like:
            source, name = lineage[-1].source, parent.name
            if name not in self._types:
                raise InputError(
                    f"there is no type '{name}'", source.locate(parent.at), did_you_mean(name, self._types)
                )
            unused = [version for version in self._types.versions(name, source) if version not in lineage]
            if not unused:
                raise InputError(f"the type '{name}' inherits from itself", source.locate(parent.at))
            lineage.append(unused[-1])
        return lineage

    def of_team(self, item: syntax.Attribute, context: Context) -> Expression:
        """An attribute has the sort that it is declared with, or that it has in a type, or as a feature."""
        sorts = self._sorts()
        if item.key not in sorts and self._declared:
            hint = suggest(item.key, [*sorts, *TEAM_FIELDS], f"If a plugin does, write 'attribute {item.key} : SORT'.")
            self._warn(item.key, context.locate(item), hint)
        return self._resolver.attribute(item.value, context.calling("position"), sorts.get(item.key, "any"))

    def _sorts(self) -> dict[str, ValueSort]:
        features = self._resolver.registry.functions["feature"].values()
        sorts: dict[str, ValueSort] = {feature.name: feature.result for feature in features if feature.throughout}
        for values in self._values.values():
            sorts |= {key: value.sort if isinstance(value.sort, Dimension) else "any" for key, value in values.items()}
        return sorts | self._declared

    def _warn(self, key: str, location: Location, hint: str | None) -> None:
        self._resolver.diagnostics.warn(f"nothing is known to read the attribute '{key}'", location, hint)
