"""Joining the page's ES modules into one script, so that the page is one file and needs no build step.

The modules keep to two forms, and only these are understood: `import { a, b } from "./name.js";`, and `export`
before a `function`, a `class` or a `const`.
"""

import re
from collections.abc import Callable
from graphlib import TopologicalSorter

IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./([\w.]+)";$', re.MULTILINE)
EXPORT = re.compile(r"^export (?=(?:async function|function|class|const) (\w+))", re.MULTILINE)


def bundle(entry: str, read: Callable[[str], str]) -> str:
    """The entry module and all that it imports, each in its own scope and after those that it needs."""
    sources: dict[str, str] = {}
    needs: dict[str, list[str]] = {}
    pending = [entry]
    while pending:
        if (name := pending.pop()) not in sources:
            sources[name] = read(name)
            needs[name] = [module for _, module in IMPORT.findall(sources[name])]
            pending += needs[name]
    scopes = (_scope(name, sources[name]) for name in TopologicalSorter(needs).static_order())
    return "\n".join(["const modules = {};", *scopes])


def _scope(name: str, source: str) -> str:
    body = EXPORT.sub("", IMPORT.sub(r'const \1 = modules["\2"];', source))
    return f'{{\n{body}modules["{name}"] = {{ {", ".join(EXPORT.findall(source))} }};\n}}'
