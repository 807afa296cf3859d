"""Parameters, the presets and settings that change them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from attrs import evolve

from skygram.dsl import syntax
from skygram.dsl.context import Context
from skygram.dsl.reading import Source, read_expression
from skygram.dsl.resolver import Resolver
from skygram.dsl.sources import Declared, Namespace, declared
from skygram.dsl.values import Value, check_sort, listed, map_items
from skygram.engine.errors import InputError, did_you_mean
from skygram.engine.expressions import Constant

Setting: TypeAlias = str | float | bool | Sequence["Setting"]
"""A parameter's value as it would be written in a grammar, such as `"14 nm"`, or a plain number, truth or list."""

_Parameter: TypeAlias = Declared[syntax.Parameter]


class Parameters:
    """Each parameter is worked out when it is first used, so their order does not matter."""

    def __init__(self, sources: Sequence[Source], settings: Mapping[str, Setting], resolver: Resolver) -> None:
        self._resolver, self._settings = resolver, settings
        self._names = Namespace("parameter", declared(sources, syntax.Parameter), resolver.diagnostics)
        self._presets = declared(sources, syntax.Preset)
        self._values: dict[_Parameter, Value] = {}
        self._open: list[_Parameter] = []
        self._presets_of: dict[str, list[Declared[syntax.Preset]]] = {}
        for preset in self._presets:
            for key in dict.fromkeys(item.key for _, items in preset.node.cases for item in items):
                self._presets_of.setdefault(key, []).append(preset)

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def use(self, reference: syntax.Reference, context: Context) -> Value:
        return self._value(self._names.find(reference.name, context.source))

    def number(self, name: str, most: float = float("inf")) -> float:
        """A parameter that the compiler itself reads. It is 0 where a prelude leaves it out."""
        if name not in self:
            return 0.0
        declaration = self._names.find(name)
        number = self._value(declaration).constant
        if not isinstance(number, float) or not 0 <= number <= most:
            bounds = f"from 0 to {most:g}" if most < float("inf") else "from 0 up"
            raise InputError(f"'{name}' must be one number {bounds}", declaration.location)
        return number

    def evaluate(self) -> dict[str, Any]:
        """Every parameter's value. This also checks the settings, and the cases of presets that are not chosen."""
        diagnostics, values = self._resolver.diagnostics, {}
        for name in self._settings:
            if name not in self:
                diagnostics.error(f"there is no parameter '{name}'", None, did_you_mean(name, self))
        for declaration in self._names.in_force():
            with diagnostics.recovering():
                values[declaration.node.name] = self._value(declaration).plain
        for preset in self._presets:
            with diagnostics.recovering():
                self._check(preset)
        return values

    def _value(self, declaration: _Parameter) -> Value:
        if declaration not in self._values:
            if declaration in self._open:
                cycle = [*self._open[self._open.index(declaration) :], declaration]
                path = " -> ".join(link.node.name for link in cycle)
                raise InputError(f"parameters depend on each other: {path}", declaration.location)
            self._open.append(declaration)
            try:
                self._values[declaration] = self._choose(declaration)
            finally:
                self._open.pop()
        return self._values[declaration]

    def _choose(self, declaration: _Parameter) -> Value:
        """A setting wins over a preset, and a preset over the declaration."""
        name = declaration.node.name
        value = self._written(declaration.node.value, declaration.source)
        if name in self._settings:
            return self._setting(name, value)
        for preset in self._presets_of.get(name, ()):
            # A file that redeclares a parameter overrides the presets that it imports, too.
            if self._names.find(name, preset.source) is declaration and preset.source not in declaration.source.imports:
                for assignment in self._chosen_case(preset):
                    if assignment.key == name:
                        value = like(value, self._written(assignment.value, preset.source))
        return value

    def _written(self, node: syntax.Expression, source: Source) -> Value:
        return as_text(self._resolver.value(node, Context(source)))

    def _setting(self, name: str, usual: Value) -> Value:
        setting = self._settings[name]
        try:
            return like(usual, self._read(setting, verbatim=usual.sort == "text"))
        except InputError as error:
            hint = error.hint or f"Its value in the grammar is {usual.text}."
            raise InputError(f"cannot set '{name}' to '{setting}': {error.message}", hint=hint) from None

    def _read(self, setting: Setting, verbatim: bool) -> Value:
        if isinstance(setting, list | tuple):
            items = tuple(self._read(item, verbatim=False) for item in setting)
            return evolve(listed(items), text=str(setting))
        text = str(setting).lower() if isinstance(setting, bool) else str(setting).strip()
        if verbatim and not text.startswith("["):
            return Value(Constant(text.strip('"')), "text", text=text)
        source = Source("setting", text)
        return self._written(read_expression(source), source)

    def _chosen_case(self, preset: Declared[syntax.Preset]) -> tuple[syntax.Attribute, ...]:
        name = preset.node.name
        if name not in self:
            raise InputError(f"there is no parameter '{name}'", preset.location, did_you_mean(name, self))
        selector = self._names.find(name, preset.source)
        chosen = self._value(selector).constant
        rivals = [p for p in self._presets if p.node.name == name and self._names.find(name, p.source) is selector]
        offered = [_case_value(case) for rival in rivals for case, _ in rival.node.cases]
        if chosen not in offered:
            location = None if name in self._settings else selector.location
            raise InputError(
                f"'{name}' has no preset '{chosen}'", location, did_you_mean(str(chosen), map(str, offered))
            )
        return tuple(item for case, items in preset.node.cases if _case_value(case) == chosen for item in items)

    def _check(self, preset: Declared[syntax.Preset]) -> None:
        self._chosen_case(preset)
        for assignment in (item for _, items in preset.node.cases for item in items):
            with self._resolver.diagnostics.recovering(preset.source.locate(assignment.at)):
                if assignment.key not in self:
                    raise InputError(
                        f"there is no parameter '{assignment.key}'", hint=did_you_mean(assignment.key, self)
                    )
                usual = self._names.find(assignment.key, preset.source)
                like(self._written(usual.node.value, usual.source), self._written(assignment.value, preset.source))


def presets_of(sources: Sequence[Source]) -> dict[str, tuple[str, ...]]:
    """The cases of each parameter that chooses a preset, written as settings."""
    cases: dict[str, dict[str, None]] = {}
    for preset in declared(sources, syntax.Preset):
        written = (preset.source.quote(case.at, case.end).strip('"') for case, _ in preset.node.cases)
        cases.setdefault(preset.node.name, {}).update(dict.fromkeys(written))
    return {name: tuple(found) for name, found in cases.items()}


def _case_value(case: syntax.Expression) -> object:
    return case.value if isinstance(case, syntax.Literal) else case.name if isinstance(case, syntax.Reference) else None


def as_text(value: Value) -> Value:
    if value.sort == "list":
        return map_items(value, as_text)
    return evolve(value, sort="text") if value.sort == "word" else value


def like(usual: Value, value: Value) -> Value:
    """Check that a new value is of the parameter's sort. One item may stand for a list, and texts for a text."""
    if usual.sort == "list" and value.sort != "list":
        value = evolve(listed((value,)), text=value.text, location=value.location)
    if usual.sort == "text" and value.sort == "list":
        return map_items(value, lambda item: like(usual, item))
    check_sort(value, usual.sort)
    if usual.items and len({item.sort for item in usual.items}) == 1:
        return map_items(value, lambda item: like(usual.items[0], item))
    return evolve(value, sort=usual.sort)
