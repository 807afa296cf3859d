"""Finding a grammar's files, and the declarations in them."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Generic, TypeVar

from attrs import frozen

from skygram.dsl import limits, syntax
from skygram.dsl.diagnostics import Diagnostics
from skygram.dsl.reading import Source, read_declarations
from skygram.engine.errors import InputError, Location, did_you_mean
from skygram.engine.registry import Registry

N = TypeVar("N", bound=syntax.Node)
D = TypeVar("D", bound=syntax.Named)

PRELUDE = "prelude"


def library(registry: Registry) -> dict[str, Path]:
    """The grammars that can be named without a path: the built-in ones, and those that plugins ship."""
    built_in = {path.name: Path(str(path)) for path in files("skygram.library").iterdir()}
    found = {path.stem: path for path in built_in.values() if path.suffix == ".sky"}
    return dict(sorted({**found, **registry.grammars}.items()))


def load_sources(roots: Sequence[str | Path | Source], registry: Registry) -> tuple[Source, ...]:
    """Read the roots and all that they import. Each file comes after those that it imports."""
    loader = _Loader(library(registry))
    sources = [root if isinstance(root, Source) else loader.open(loader.find_root(root)) for root in roots]
    beside = [source.folder / f"{PRELUDE}.sky" for source in sources if source.folder]
    prelude = loader.open(next(filter(_is_file, beside), loader.library[PRELUDE]))
    for source in (prelude, *sources):
        loader.load(source)
    loader.diagnostics.raise_errors()
    for source in loader.loaded:
        if source is not prelude and source not in prelude.imports:
            source.imports |= {prelude, *prelude.imports}
    return tuple(loader.loaded)


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False


class _Loader:
    def __init__(self, library: Mapping[str, Path]) -> None:
        self.library = library
        self.diagnostics = Diagnostics()
        self.loaded: list[Source] = []
        self._opened: dict[Path, Source] = {}
        self._importing: list[Source] = []

    def find_root(self, root: str | Path) -> Path:
        if isinstance(root, str) and root in self.library:
            return self.library[root]
        for path in (Path(root), Path(f"{root}.sky"), self.library.get(str(root))):
            if path and _is_file(path):
                return path
        hint = did_you_mean(Path(root).stem, self.library)
        raise InputError(f"'{root}' is neither a grammar file nor a name in the library", hint=hint)

    def open(self, path: Path) -> Source:
        key = path.resolve()
        if key not in self._opened:
            self._opened[key] = Source(str(path), _read(path), path.parent)
        return self._opened[key]

    def load(self, source: Source) -> None:
        if source in self.loaded:
            return
        source.declarations = read_declarations(source, self.diagnostics)
        self._importing.append(source)
        for node in source.declarations:
            if isinstance(node, syntax.Import) and node.name != PRELUDE:
                with self.diagnostics.recovering(source.locate(node.at)):
                    self._import(source, node)
        self.loaded.append(self._importing.pop())

    def _import(self, source: Source, node: syntax.Import) -> None:
        if len(self._opened) > limits.FILES:
            raise InputError(f"a grammar may have at most {limits.FILES} files")
        imported = self.open(self._find_import(source, node))
        if imported in self._importing:
            cycle = [*self._importing[self._importing.index(imported) :], imported]
            raise InputError(
                f"imports form a cycle: {' -> '.join(Path(link.name).name for link in cycle)}",
                hint="Move what they share to a file of its own.",
            )
        self.load(imported)
        source.imports |= {imported, *imported.imports}

    def _find_import(self, source: Source, node: syntax.Import) -> Path:
        beside = (source.folder or Path()) / (node.name if node.quoted else f"{node.name}.sky")
        # A user's own oca.sky may extend the library's by `import oca`.
        if (source.folder or node.quoted) and _is_file(beside) and self.open(beside) is not source:
            return beside
        if node.quoted:
            raise InputError(f"there is no other file at '{beside}'")
        if node.name not in self.library:
            neighbours = [path.stem for path in source.folder.glob("*.sky")] if source.folder else []
            hint = did_you_mean(node.name, {*self.library, *neighbours} - {node.name})
            raise InputError(f"there is no grammar '{node.name}' beside this file or in the library", hint=hint)
        return self.library[node.name]


def _read(path: Path) -> str:
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise InputError(f"a grammar file may have at most {limits.FILE_BYTES:,} bytes", Location(str(path)))
        return unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("this file is not UTF-8 text", Location(str(path)), "Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"cannot read: {error.strerror}", Location(str(path))) from None


@frozen(eq=False)
class Declared(Generic[N]):
    """A declaration, and the file that it stands in."""

    source: Source
    node: N

    @property
    def location(self) -> Location:
        return self.source.locate(self.node.at)


def declared(sources: Iterable[Source], kind: type[N]) -> list[Declared[N]]:
    return [Declared(source, node) for source in sources for node in source.declarations if isinstance(node, kind)]


class Namespace(Generic[D]):
    """The declarations of one kind. A file's declaration replaces one of the same name in a file that it imports.

    Files that do not import each other keep their own meanings, so that any two grammars can be loaded together.
    """

    def __init__(self, kind: str, declarations: Iterable[Declared[D]], diagnostics: Diagnostics) -> None:
        self._by_name: dict[str, list[Declared[D]]] = {}
        for declaration in declarations:
            name = declaration.node.name
            rivals = self._by_name.setdefault(name, [])
            if twin := next((rival for rival in rivals if rival.source is declaration.source), None):
                message = f"the {kind} '{name}' is already declared on line {twin.location.line}"
                diagnostics.error(message, declaration.location)
            else:
                rivals.append(declaration)

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def versions(self, name: str, source: Source | None = None) -> list[Declared[D]]:
        """The declarations of `name` that bear on `source`, imported ones first."""
        rivals = self._by_name[name]
        if source is None or len(rivals) == 1:
            return rivals
        own = [r for r in rivals if r.source is source or r.source in source.imports]
        importing = [r for r in rivals if source in r.source.imports]
        return own + importing or rivals

    def find(self, name: str, source: Source | None = None) -> Declared[D]:
        """The declaration that `name` means in `source`."""
        return self.versions(name, source)[-1]

    def in_force(self) -> list[Declared[D]]:
        """The declarations that no other replaces, in the order in which their names were first declared."""
        return [r for name, rivals in self._by_name.items() for r in rivals if self.find(name, r.source) is r]
