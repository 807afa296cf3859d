"""What the author of a grammar or a plugin needs to look up."""

import re
from collections.abc import Iterable, Mapping
from importlib.resources import files
from itertools import takewhile
from pathlib import Path

from attrs import frozen

from skygram.dsl import Setting, library, syntax
from skygram.dsl.lalr import keywords
from skygram.dsl.listing import list_rules, signature
from skygram.dsl.sources import declared
from skygram.engine.errors import InputError, Location, did_you_mean
from skygram.engine.files import write_text
from skygram.engine.registry import Registry
from skygram.grammars import GrammarLike, load_grammar


@frozen
class Entry:
    """One row of a list: a grammar, a parameter, or something that a plugin provides."""

    name: str
    origin: str
    """The file or plugin that it comes from."""
    detail: str = ""
    """A grammar's first sentence, a parameter's value as declared, or the kind of thing that a plugin provides."""


def list_library(*, plugins: Iterable[object] = ()) -> list[Entry]:
    """The grammars that can be given by name."""
    return [Entry(name, str(path), _first_sentence(path)) for name, path in library(Registry(plugins)).items()]


def library_text(name: str, *, plugins: Iterable[object] = ()) -> str:
    """The source of a grammar in the library."""
    paths = library(Registry(plugins))
    if name not in paths:
        raise InputError(f"the library has no grammar '{name}'", hint=did_you_mean(name, paths))
    return paths[name].read_text(encoding="utf-8-sig")


def _first_sentence(path: Path) -> str:
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    comment = " ".join(line.lstrip("# ") for line in takewhile(lambda line: line.startswith("#"), lines))
    return re.split(r"(?<!\bal\.)(?<=\.) (?=[A-Z])", comment)[0]


def list_parameters(grammar: GrammarLike = None, *, plugins: Iterable[object] = ()) -> list[Entry]:
    """What `--set` and a plan can change, as it is declared: the grammar's own first, then those that it imports."""
    entries: dict[str, Entry] = {}
    for source in reversed(load_grammar(grammar, plugins=plugins).sources):
        for parameter in declared([source], syntax.Parameter):
            name, value = parameter.node.name, parameter.node.value
            comment = re.match(r"[^\S\n]*(#.*)?", source.text[value.end :])
            detail = f"{source.quote(value.at, value.end)}  {comment.group().strip() if comment else ''}"
            entries.setdefault(name, Entry(name, Path(source.name).name, detail.strip()))
    return list(entries.values())


def show_rules(
    grammar: GrammarLike = None,
    *,
    only: str | None = None,
    settings: Mapping[str, Setting] | None = None,
    plugins: Iterable[object] = (),
) -> str:
    """A grammar's compiled rules, or `only` those under one tactic, group, mission or category."""
    return list_rules(load_grammar(grammar, settings=settings, plugins=plugins).tables, only)


def list_plugins(*, plugins: Iterable[object] = ()) -> list[Entry]:
    """Everything that plugins provide."""
    registry = Registry(plugins)
    entries = [
        Entry(signature(name, shelf[name]), shelf.providers[name], shelf.kind)
        for shelf in registry.shelves
        for name in shelf
    ]
    return sorted(entries, key=lambda entry: entry.origin)


def new_grammar(path: str | Path) -> Path:
    """Write a small working mission, named after the file, to start from. An existing file is left alone."""
    path = Path(path)
    if path.name in ("", ".."):
        raise InputError("this is a folder", Location(str(path)), "Name the grammar's file, such as mine.sky.")
    path = path if path.suffix == ".sky" else Path(f"{path}.sky")
    if path.exists():
        raise InputError("this file exists already", Location(str(path)), "Choose another name.")
    template = files("skygram").joinpath("template.sky").read_text(encoding="utf-8")
    name = re.sub(r"\W", "_", path.stem)
    if not name.isidentifier() or name in keywords() or re.search(rf"\b(import|tactic) {name}\b", template):
        name = f"mission_{name}"
    write_text(path, template.replace("MISSION", name).replace("FILE", path.name))
    return path
