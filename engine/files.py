"""Writing outputs so that a failure loses nothing."""

import secrets
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from skygram.engine.errors import InputError, Location

__all__ = ["replacing", "write_json", "write_text"]

_START = 200


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | str | None]) -> None:
    """Refuse outputs that would overwrite an input or each other. Call it before the work starts."""
    taken = {Path(path).resolve(): "an input" for path in inputs if path}
    for output in filter(None, outputs):
        if use := taken.get(output.resolve()):
            raise InputError(f"this file is also {use}", Location(str(output)), "Choose another output name.")
        taken[output.resolve()] = "another output"


def holds_other_than(path: Path, mark: bytes) -> bool:
    """Whether the file has content, and lacks near its start the `mark` that a kind of output always has."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as stream:
            start = stream.read(_START)
    except OSError as error:
        raise cannot_write(path, error) from error
    return bool(start) and mark not in start


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch path that becomes `path` in one step if the block succeeds."""
    try:
        is_special = path.exists() and not path.is_file()
        with _passing_to(path) if is_special else _swapping(path.resolve()) as scratch:
            yield scratch
    except OSError as error:
        raise cannot_write(path, error) from error


def cannot_write(path: Path, error: OSError) -> InputError:
    cause = f"'{Path(error.filename).name}' is not a folder" if isinstance(error, FileExistsError) else error.strerror
    return InputError(f"cannot write: {cause or error}", Location(str(path)))


@contextmanager
def _swapping(file: Path) -> Iterator[Path]:
    scratch = file.with_name(f".{secrets.token_hex(4)}.{file.name}")
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield scratch
        if file.exists():
            shutil.copymode(file, scratch)
        scratch.replace(file)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def _passing_to(path: Path) -> Iterator[Path]:
    """A pipe or a device is written to, since replacing it would destroy it."""
    with path.open("wb") as stream, tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder, path.name)
        yield scratch
        stream.write(scratch.read_bytes())


def write_json(path: Path, document: object) -> None:
    """Write JSON atomically."""
    import msgspec

    with replacing(path) as scratch:
        scratch.write_bytes(msgspec.json.encode(document) + b"\n")


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text atomically."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")
