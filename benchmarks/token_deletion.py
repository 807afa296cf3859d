"""Delete each token of each library grammar in turn, and count how the compiler answers.

python benchmarks/token_deletion.py [NAME...]
"""

import re
import sys
import traceback
from collections import Counter

from skygram.dsl import GrammarError, Source, compile_sources, library, load_sources
from skygram.dsl.diagnostics import Diagnostics
from skygram.dsl.reading import read_declarations
from skygram.engine.registry import Registry

TOKEN = re.compile(r'(#.*)|"[^"\n]*"|\d+\.\d+|\w+|\.\.|=>|[<>=!]=|\S')


def outcome(source: Source, registry: Registry, imported: tuple[Source, ...]) -> str:
    try:
        diagnostics = Diagnostics()
        source.declarations = read_declarations(source, diagnostics)
        diagnostics.raise_errors()
        compile_sources((*imported, source), registry)
    except GrammarError as failure:
        return "placed" if all(error.location and error.location.line for error in failure.errors) else "UNPLACED"
    except Exception:
        traceback.print_exc()
        return "TRACEBACK"
    return "valid"


def main(names: list[str]) -> int:
    registry = Registry()
    total: Counter[str] = Counter()
    for name in names or library(registry):
        *imported, whole = load_sources([name], registry)
        counts: Counter[str] = Counter()
        for token in TOKEN.finditer(whole.text):
            if not token.group(1):
                text = whole.text[: token.start()] + whole.text[token.end() :]
                counts[
                    outcome(Source(whole.name, text, whole.folder, imports=whole.imports), registry, (*imported,))
                ] += 1
        print(f"{name:<18}", dict(counts), flush=True)
        total += counts
    print(f"{'all':<18}", dict(total))
    return 1 if total.keys() - {"valid", "placed"} else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
