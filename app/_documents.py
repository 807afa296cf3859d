"""Reading the JSON files that users keep and edit, against a declared shape."""

import json
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from skygram.engine.errors import InputError, Location

T = TypeVar("T")

LARGEST_FILE = 200_000_000


def read_json(path: Path) -> Any:
    """The file's value, or an `InputError` at the place where it stops being JSON."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"a JSON file may hold {LARGEST_FILE // 10**6} MB at most", Location(str(path)))
        return json.loads(path.read_bytes(), object_pairs_hook=_without_repeats)
    except OSError as error:
        raise InputError(f"cannot read: {error.strerror}", Location(str(path))) from error
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON: {error.msg}", Location(str(path), error.lineno, error.colno)) from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"cannot read as JSON: {error}", Location(str(path))) from error


def structure(value: Any, shape: type[T], what: str, location: Location | None, version: str | None = None) -> T:
    """Check a JSON value against `shape`, and against the `format` that this release reads."""
    found = value.get("format") if isinstance(value, dict) else None
    if version and found != version:
        if isinstance(found, str) and found.partition("/")[0] == version.partition("/")[0]:
            raise InputError(f"this is {found}, and this release reads {version}", location, "Upgrade skygram.")
        raise InputError(f'this is not {what}: it lacks "format": "{version}"', location)
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        raise InputError(f"this is not {what}: {error}", location) from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        if key in result:
            raise ValueError(f"the key '{key}' is given twice")
        result[key] = value
    return result
