"""A grammar as something that can be sent to a worker, which loads it once."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from attrs import frozen

from skygram.grammars import Grammar, load_grammar


@frozen
class Recipe:
    grammars: tuple[str, ...] = ()
    settings: tuple[tuple[str, str], ...] = ()
    plugins: tuple[str, ...] = ()
    batch: str = ""
    """Differs from one batch to the next, so that a cluster's long-lived workers read the files again."""

    @classmethod
    def of(
        cls, grammars: Sequence[str | Path], settings: Mapping[str, str], plugins: Iterable[str | Path], batch: str
    ) -> "Recipe":
        """Files are named in full, since a worker may have another working folder."""
        named = tuple(str(Path(name).resolve()) if Path(name).is_file() else str(name) for name in grammars)
        return cls(named, tuple(settings.items()), tuple(str(Path(plugin).resolve()) for plugin in plugins), batch)

    def load(self) -> Grammar:
        return _load(self)


@lru_cache(maxsize=32)
def _load(recipe: Recipe) -> Grammar:
    return load_grammar(recipe.grammars or None, settings=dict(recipe.settings), plugins=recipe.plugins)
