"""Finding the files of labelled sorties: `NAME.acmi` or another recording, `NAME.labels.json` and `NAME.plan.toml`."""

from collections.abc import Iterable
from pathlib import Path

from attrs import frozen

from skygram.archives import format_suffix
from skygram.engine.errors import InputError, Location
from skygram.engine.registry import Registry

LABELS = ".labels.json"
PLAN = ".plan.toml"
_PACKING = (".zip", ".gz", ".txt")


@frozen
class Sortie:
    name: str
    recordings: tuple[Path, ...]
    labels: Path
    plan: Path | None


def labels_beside(recording: Path) -> Path:
    """Where a recording's labels belong: `a.labels.json` for `a.acmi`, `a.zip.acmi` and `a.csv.gz`."""
    stem = Path(recording.stem)
    if stem.suffix.lower() in _PACKING or stem.suffix.lower() == format_suffix(recording):
        stem = Path(stem.stem)
    return recording.with_name(f"{stem.name}{LABELS}")


def holds_traces(path: Path) -> bool:
    """JSON is labelled traces, unless it is a label file or has one."""
    return path.suffix.lower() == ".json" and not path.name.endswith(LABELS) and not labels_beside(path).is_file()


def find_sorties(paths: Iterable[Path], registry: Registry) -> list[Sortie]:
    """Each path is a recording, a label file, a plan or a folder. A sortie that is named twice counts once."""
    found: dict[Path, Path] = {}
    for path in paths:
        for labels in _label_files(path):
            found.setdefault(labels.resolve(), labels)
    return [_sortie(labels, registry) for labels in found.values()]


def _label_files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError("there is no such file or folder", Location(str(path)))
    if path.is_dir():
        if not (files := sorted(path.glob(f"*{LABELS}"))):
            raise InputError(f"this folder holds no label file, such as NAME{LABELS}", Location(str(path)))
        return files
    if path.name.endswith(LABELS):
        return [path]
    labels = path.with_name(path.name.removesuffix(PLAN) + LABELS) if path.name.endswith(PLAN) else labels_beside(path)
    if not labels.is_file():
        hint = "Export one from the sortie's debrief page, and save it under that name."
        raise InputError(f"there is no label file {labels.name} beside this", Location(str(path)), hint)
    return [labels]


def _sortie(labels: Path, registry: Registry) -> Sortie:
    name = labels.name.removesuffix(LABELS)
    suffixes = {suffix for entry in registry.formats.values() if entry.read for suffix in entry.suffixes}
    siblings = sorted(path for path in labels.parent.iterdir() if path.name.startswith(f"{name}."))
    recordings = [path for path in siblings if format_suffix(path) in suffixes and labels_beside(path) == labels]
    if not recordings:
        raise InputError(f"there is no recording such as {name}.acmi beside these labels", Location(str(labels)))
    # NAME.json beside another recording is that one's debrief.
    recordings = [path for path in recordings if path.suffix.lower() != ".json"] or recordings
    plan = labels.with_name(name + PLAN)
    return Sortie(name, tuple(recordings), labels, plan if plan.is_file() else None)
