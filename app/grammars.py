"""Loading and checking grammars."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from attrs import field, frozen

from skygram.dsl import GrammarError, Report, Setting, Source, check_sources, compile_sources, load_sources, presets_of
from skygram.engine.errors import InputError
from skygram.engine.registry import Registry
from skygram.engine.tables import RuleTables

DEFAULT = "air"
MISSIONS = ("sneak_attack", "oca", "cas", "dca", "interdiction", "strategic_attack", "csar")
"""The library's missions. Each has a grammar of its name."""


@frozen(eq=False)
class Grammar:
    """A compiled grammar, with the plugins that its tables refer to."""

    tables: RuleTables = field(repr=False)
    registry: Registry = field(repr=False)
    sources: tuple[Source, ...] = field(repr=lambda sources: repr([source.name for source in sources]))
    """Its files, each after those that it imports."""
    settings: Mapping[str, Setting] = field(factory=dict)
    warnings: tuple[InputError, ...] = field(default=(), repr=False)

    @property
    def presets(self) -> Mapping[str, tuple[str, ...]]:
        """The cases of each parameter that chooses a preset: `{"variant": ("A", "B")}`."""
        return presets_of(self.sources)

    def with_settings(self, settings: Mapping[str, Setting]) -> "Grammar":
        """The same grammar with more parameters set. Its files are not read again."""
        return _compile(self.sources, self.registry, {**self.settings, **settings}) if settings else self


GrammarLike: TypeAlias = str | Path | Sequence[str | Path] | Grammar | None
"""A library name or the path of a .sky file, several of these, a loaded grammar, or None for `air`."""


def load_grammar(
    grammar: GrammarLike = None, *, settings: Mapping[str, Setting] | None = None, plugins: Iterable[object] = ()
) -> Grammar:
    """Read and compile a grammar. Where several are given, their missions compete.

    `settings` gives parameters other values, written as in a grammar: `{"standoff": "14 nm", "variant": "A"}`.
    `plugins` are Python files, modules or objects, loaded besides the installed ones.
    Raises `InputError`, whose text lists every error in the grammar.
    """
    plugins = tuple(plugins or ())
    if isinstance(grammar, Grammar):
        if plugins:
            return _compile(grammar.sources, Registry(plugins), {**grammar.settings, **(settings or {})})
        return grammar.with_settings(settings or {})
    registry = Registry(plugins)
    roots = [grammar] if isinstance(grammar, str | Path) else list(grammar or [DEFAULT])
    return _compile(load_sources(roots, registry), registry, dict(settings or {}))


def check(
    grammar: str | Path,
    *,
    settings: Mapping[str, Setting] | None = None,
    variants: bool = False,
    plugins: Iterable[object] = (),
) -> Report:
    """Find everything that is wrong with a grammar, and with `variants` in each case of its presets too.

    Besides what loading finds, this reports contradictory clauses, clauses that are no evidence, recursion that may
    not end, and tactics that cannot be told apart. It raises `InputError` only for a plugin that cannot be loaded.
    """
    registry = Registry(plugins)
    try:
        sources = load_sources([grammar], registry)
    except InputError as failure:
        return Report(failure.errors if isinstance(failure, GrammarError) else (failure,))
    return check_sources(sources, registry, settings or {}, variants=variants)


def _compile(sources: tuple[Source, ...], registry: Registry, settings: Mapping[str, Setting]) -> Grammar:
    compilation = compile_sources(sources, registry, settings)
    return Grammar(compilation.tables, registry, sources, settings, compilation.warnings)
