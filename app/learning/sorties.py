"""Matching recordings with their label files and plans.

`NAME.acmi`, or any other recording, goes with `NAME.plan.toml` and `NAME.labels.json` in the same folder. A browser
names a label file as it likes, so one that matches no recording by name is matched by its hash.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from attrs import frozen

from skygram.archives import format_suffix
from skygram.engine.errors import InputError, Location
from skygram.engine.registry import Registry
from skygram.labels import fingerprint, read_labels

LABELS = ".labels.json"
PLAN = ".plan.toml"
_PACKING = (".zip", ".gz", ".txt")


@frozen
class Sortie:
    name: str
    recordings: tuple[Path, ...]
    labels: Path
    plan: Path | None


def holds_traces(path: Path) -> bool:
    """JSON is labelled traces, unless it is a label file or has one."""
    return path.suffix.lower() == ".json" and not _is_labels(path) and not path.with_name(path.stem + LABELS).is_file()


def find_sorties(paths: Iterable[Path], registry: Registry) -> list[Sortie]:
    """Each path is a recording, a label file, a plan or a folder. A sortie that is named twice counts once."""
    folder_at = cache(lambda path: _Folder(path, registry))
    found: dict[Path, Sortie] = {}
    for path in paths:
        if not path.exists():
            raise InputError("there is no such file or folder", Location(str(path)))
        for sortie in folder_at(path).sorties() if path.is_dir() else [folder_at(path.parent).sortie_of(path)]:
            earlier = found.setdefault(sortie.recordings[0].resolve(), sortie)
            if not earlier.labels.samefile(sortie.labels):
                message = f"{earlier.labels.name} labels the same recording"
                raise InputError(message, Location(str(sortie.labels)), "Keep one of them.")
    return list(found.values())


def _is_labels(path: Path) -> bool:
    """A second download is called `a.labels (1).json`."""
    return path.suffix == ".json" and ".labels" in path.stem


def _name(path: Path) -> str:
    """`a` for `a.acmi`, `a.zip.acmi`, `a.csv.gz`, `a.plan.toml` and `a.labels.json`."""
    stem = Path(path.stem)
    return stem.stem if stem.suffix.lower() in (*_PACKING, ".plan", ".labels", format_suffix(path)) else stem.name


class _Folder:
    def __init__(self, path: Path, registry: Registry) -> None:
        self.path, self.registry = path, registry
        try:
            files = sorted(file for file in path.iterdir() if file.is_file() and not file.name.startswith("."))
        except OSError as error:
            raise InputError(f"cannot read: {error.strerror}", Location(str(path))) from error
        self.labels = list(filter(_is_labels, files))
        suffixes = {suffix for entry in registry.formats.values() if entry.read for suffix in entry.suffixes}
        named = defaultdict(list)
        for file in files:
            if format_suffix(file) in suffixes and not _is_labels(file):
                named[_name(file)].append(file)
        # NAME.json beside another recording is that one's debrief.
        self.recordings = {name: [f for f in kin if f.suffix != ".json"] or kin for name, kin in named.items()}

    def sorties(self) -> list[Sortie]:
        if not self.labels:
            raise InputError(f"this folder holds no label file, such as NAME{LABELS}", Location(str(self.path)))
        return [self.sortie_of(labels) for labels in self.labels]

    def sortie_of(self, file: Path) -> Sortie:
        labels = file if _is_labels(file) else self._labels_of(file)
        name = self._recording_of(labels)
        if name is None:
            raise InputError("the recording that this file labels is not beside it", Location(str(labels)))
        plan = self.path / f"{name}{PLAN}"
        return Sortie(name, tuple(self.recordings[name]), labels, plan if plan.is_file() else None)

    def _labels_of(self, file: Path) -> Path:
        name = _name(file)
        for labels in sorted(self.labels, key=lambda labels: _name(labels) != name):
            if _name(labels) == name or self._recording_of(labels) == name:
                return labels
        hint = f"Export one from the sortie's debrief page, and save it as {name}{LABELS}."
        raise InputError("there is no label file for this beside it", Location(str(file)), hint)

    def _recording_of(self, labels: Path) -> str | None:
        name = _name(labels)
        return name if name in self.recordings else self._by_hash.get(read_labels(labels).recording)

    @cached_property
    def _by_hash(self) -> dict[str, str]:
        from skygram.recordings import read

        names = {}
        for name, files in self.recordings.items():
            # A folder may hold other tables and JSON, which no label file can be about.
            with suppress(InputError):
                names[fingerprint(read(files, registry=self.registry))] = name
        return names
