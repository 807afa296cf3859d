"""Checking a grammar."""

from collections.abc import Mapping, Sequence

from attrs import frozen

from skygram.dsl.compiler import compile_sources
from skygram.dsl.diagnostics import Diagnostics, GrammarError
from skygram.dsl.lints import lint
from skygram.dsl.parameters import Setting, presets_of
from skygram.dsl.reading import Source
from skygram.engine.errors import InputError
from skygram.engine.registry import Registry
from skygram.engine.tables import RuleTables


@frozen
class Report:
    """What `check` found. The grammar can be used if there are no errors."""

    errors: tuple[InputError, ...] = ()
    warnings: tuple[InputError, ...] = ()
    tables: RuleTables | None = None

    def summary(self) -> str:
        counts = {"error": len(self.errors), "warning": len(self.warnings)}
        if self.tables and not self.errors:
            tactics = {symbol.name for symbol in self.tables.symbols if symbol.kind == "stage"}
            rules = sum(map(len, self.tables.rules_of))
            counts |= {"mission": len(self.tables.missions), "tactic": len(tactics), "rule": rules}
        parts = [f"{count} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count]
        return ", ".join(parts if self.errors else ["ok", *parts])


def check_sources(
    sources: Sequence[Source], registry: Registry, settings: Mapping[str, Setting], *, variants: bool = False
) -> Report:
    """Compile and lint the grammar as it is set. With `variants`, also compile each other case of its presets."""
    try:
        compilation = compile_sources(sources, registry, settings)
    except GrammarError as failure:
        return Report(failure.errors)
    diagnostics = Diagnostics()
    lint(compilation.tables, diagnostics)
    if not sources[-1].declarations:
        diagnostics.warn("this file declares nothing", sources[-1].locate(0))
    for name, case in _other_cases(sources, compilation.tables, settings) if variants else ():
        try:
            compile_sources(sources, registry, {**settings, name: case})
        except GrammarError as failure:
            for error in failure.errors:
                diagnostics.error(f"with {name} = {case}: {error.message}", error.location, error.hint)
    return Report(diagnostics.errors, (*compilation.warnings, *diagnostics.warnings), compilation.tables)


def _other_cases(
    sources: Sequence[Source], tables: RuleTables, settings: Mapping[str, Setting]
) -> list[tuple[str, str]]:
    unset = {name: cases for name, cases in presets_of(sources).items() if name not in settings}
    return [(name, case) for name, cases in unset.items() for case in cases if case != tables.parameters[name]]
