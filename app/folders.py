"""Sorties in a folder: `NAME.acmi`, or any other recording, goes with `NAME.plan.toml` and its like."""

from collections import defaultdict
from pathlib import Path

from skygram.archives import format_suffix
from skygram.engine.errors import InputError, Location
from skygram.engine.registry import Registry

LABELS = ".labels.json"
PLAN = ".plan.toml"
TRUTH = ".truth.json"
_INNER_SUFFIXES = (".zip", ".gz", ".txt", ".plan", ".labels", ".truth")


def sortie_name(path: Path) -> str:
    """`a` for `a.acmi`, `a.zip.acmi`, `a.csv.gz` and `a.plan.toml`, but `2026.03.01` for `2026.03.01.acmi`."""
    stem = Path(path.stem)
    return stem.stem if stem.suffix.lower() in (*_INNER_SUFFIXES, format_suffix(path)) else stem.name


def companion(recording: Path, *suffixes: str) -> Path | None:
    """The first file beside the recording that has its name and one of these suffixes."""
    candidates = (recording.with_name(sortie_name(recording) + suffix) for suffix in suffixes)
    return next((path for path in candidates if path.is_file()), None)


def files_in(folder: Path) -> list[Path]:
    try:
        return sorted(file for file in folder.iterdir() if file.is_file() and not file.name.startswith("."))
    except OSError as error:
        raise InputError(f"cannot read: {error.strerror}", Location(str(folder))) from error


def is_labels(path: Path) -> bool:
    """A second download is called `a.labels (1).json`."""
    return path.suffix == ".json" and ".labels" in path.stem


def recordings_in(folder: Path, registry: Registry) -> dict[str, list[Path]]:
    """The files of each sortie, by its name. `NAME.json` beside another recording is that one's debrief."""
    suffixes = {suffix for entry in registry.formats.values() if entry.read for suffix in entry.suffixes}
    named = defaultdict(list)
    for file in files_in(folder):
        if format_suffix(file) in suffixes and not is_labels(file) and not file.name.endswith(TRUTH):
            named[sortie_name(file)].append(file)
    return {name: [file for file in kin if file.suffix != ".json"] or kin for name, kin in named.items()}
