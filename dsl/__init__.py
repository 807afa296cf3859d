"""The .sky language, and its compiler to rule tables. docs/language.md is the reference.

| Pass | Modules | Gives |
|---|---|---|
| Read | `sources`, `reading`, `builder` | a `syntax` tree for each file |
| Lower | `resolver`, `evidence`, `lowering` | a script for each tactic and list of arguments |
| Emit | `tactics`, `missions`, `emitter`, `sugar` | the `lexicon`: symbols and their entries |
| Close | `categories`, `combinators` | the binary rules |
| Tabulate | `tabulation`, `soundness` | the rule tables |

`compiler` runs the passes, and `lints` looks over their result for `check`.
"""

from collections.abc import Mapping
from pathlib import Path

from skygram.dsl.checking import Report, check_sources
from skygram.dsl.compiler import Compilation, compile_sources
from skygram.dsl.diagnostics import GrammarError
from skygram.dsl.parameters import Setting, presets_of
from skygram.dsl.reading import Source
from skygram.dsl.sources import library, load_sources
from skygram.engine.registry import Registry
from skygram.engine.tables import RuleTables

__all__ = [
    "Compilation",
    "GrammarError",
    "Report",
    "Setting",
    "Source",
    "check_sources",
    "compile_sources",
    "compile_text",
    "library",
    "load_sources",
    "presets_of",
]


def compile_text(
    text: str, registry: Registry, settings: Mapping[str, Setting] | None = None, *, folder: Path | None = None
) -> RuleTables:
    """Compile a grammar that is not in a file. Its imports are looked for in `folder`, then in the library."""
    return compile_sources(load_sources([Source("<text>", text, folder)], registry), registry, settings).tables
