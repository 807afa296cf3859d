"""Writing outputs so that a failure loses nothing."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from skygram.engine.errors import InputError, Location

__all__ = ["replacing", "write_json", "write_text"]


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | str | None]) -> None:
    """Refuse outputs that would overwrite an input or each other. Call it before the work starts."""
    taken = {Path(path).resolve(): "an input" for path in inputs if path}
    for output in filter(None, outputs):
        if use := taken.get(output.resolve()):
            raise InputError(f"this file is also {use}", Location(str(output)), "Choose another output name.")
        taken[output.resolve()] = "another output"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch path that becomes `path` in one step if the block succeeds."""
    scratch = path.with_name(f".{secrets.token_hex(4)}.{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write: {error.strerror or error}", Location(str(path))) from error


def write_json(path: Path, document: object) -> None:
    """Write JSON atomically."""
    import msgspec

    with replacing(path) as scratch:
        scratch.write_bytes(msgspec.json.encode(document) + b"\n")


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text atomically."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")
