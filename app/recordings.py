"""Reading, writing and converting recordings."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from attrs import evolve

from skygram import archives
from skygram.engine.errors import InputError, Location
from skygram.engine.files import check_outputs, replacing
from skygram.engine.formats import Format, Progress, Reading, Source
from skygram.engine.recording import Recording
from skygram.engine.registry import Registry
from skygram.inventory import Inventory, inventory_of

LONGEST = 100 * 86_400
"""The most seconds that a recording may span."""


class Frame(Protocol):
    """A polars or pandas data frame."""

    @property
    def columns(self) -> Any: ...


Input: TypeAlias = str | os.PathLike[str] | Frame | Recording
Inputs: TypeAlias = Input | Sequence[Input]


def read(
    sources: Inputs,
    *,
    reading: Reading | None = None,
    registry: Registry | None = None,
    plugins: Iterable[object] = (),
    progress: Progress | None = None,
) -> Recording:
    """Read one sortie from paths, polars or pandas frames, or recordings. Several are merged into one.

    `reading` settles ambiguous columns, units and dates. What was dropped or mended is in the result's `notes`.
    Formats come from `registry`, or else from the installed plugins and `plugins`.
    """
    if isinstance(sources, Recording):
        return sources
    given = _listed(sources)
    registry = registry or Registry(plugins)
    named = []
    for index, item in enumerate(given):

        def report(share: float, index: int = index) -> None:
            if progress:
                progress((index + share) / len(given))

        name = os.fspath(item) if isinstance(item, str | os.PathLike) else f"input {index + 1}"
        named.append((name, _read_one(item, Source(name, b"", reading or Reading(), progress=report), registry)))
        report(1)
    if len(named) == 1:
        return named[0][1]
    from skygram.merging import merge

    return merge(named)


def write(
    recording: Recording,
    path: str | os.PathLike[str],
    *,
    registry: Registry | None = None,
    plugins: Iterable[object] = (),
) -> None:
    """Write a recording in the format that the path's extension names, zipped or gzipped if the name says so."""
    path = Path(path)
    writer = format_to_write(path, registry or Registry(plugins)).write
    assert writer is not None
    try:
        content = archives.pack(writer(recording), path)
    except InputError as error:
        raise InputError(error.message, error.location or Location(str(path)), error.hint) from error
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def convert(
    sources: Inputs,
    output: str | os.PathLike[str],
    *,
    reading: Reading | None = None,
    plugins: Iterable[object] = (),
    progress: Progress | None = None,
) -> Recording:
    """Read one sortie, write it to `output`, and give what was read."""
    registry = Registry(plugins)
    check_outputs([Path(output)], [Path(item) for item in _listed(sources) if isinstance(item, str | os.PathLike)])
    format_to_write(Path(output), registry)
    recording = read(sources, reading=reading, registry=registry, progress=progress)
    write(recording, output, registry=registry)
    return recording


def info(
    sources: Inputs,
    *,
    reading: Reading | None = None,
    plugins: Iterable[object] = (),
    progress: Progress | None = None,
) -> Inventory:
    """What a sortie's files hold, and what was dropped from them and why."""
    return inventory_of(read(sources, reading=reading, plugins=plugins, progress=progress))


def format_to_write(path: Path, registry: Registry) -> Format:
    """The format that an output's name asks for. Call it before long work, so that a wrong name fails early."""
    writable = {suffix: entry for entry in registry.formats.values() if entry.write for suffix in entry.suffixes}
    if (suffix := archives.format_suffix(path)) not in writable:
        raise InputError(
            f"no format is written as '{suffix}'" if suffix else "an output needs an extension to name its format",
            Location(str(path)),
            f"End the name in one of {', '.join(writable)}.",
        )
    return writable[suffix]


def _listed(sources: Inputs) -> list[Input]:
    given = list(sources) if isinstance(sources, Sequence) and not isinstance(sources, str) else [sources]
    if not given:
        raise InputError("no recording was given")
    return given


def _read_one(item: Input, source: Source, registry: Registry) -> Recording:
    if isinstance(item, Recording):
        return item
    if isinstance(item, str | os.PathLike):
        try:
            recording = _read_file(Path(item), source, registry)
        except MemoryError:
            raise source.error("there is not enough memory to read this file") from None
    else:
        from skygram.plugins.formats.tables.frames import read_frame

        recording = read_frame(item, source)
    if not recording.tracks:
        raise source.error("this file holds no track", hint=" ".join(recording.notes) or None)
    if not recording.end - recording.begin <= LONGEST:
        raise source.error(
            f"its times span {recording.end - recording.begin:,.0f} s, and the limit is {LONGEST // 86_400} days",
            hint="Look for a wrong date. If a table's times are not in seconds, say so with --unit time=ms.",
        )
    return recording


def _read_file(path: Path, source: Source, registry: Registry) -> Recording:
    readable = [entry for entry in registry.formats.values() if entry.read]
    content, cut_short = archives.unpack(path, (suffix for entry in readable for suffix in entry.suffixes))
    source = evolve(source, content=content, cut_short=cut_short)
    if not content or content.isspace():
        raise source.error(
            "this archive is cut short, and nothing is left of it" if cut_short else "this file is empty"
        )
    recognised = (entry for entry in readable if entry.recognises and entry.recognises(source))
    claimed = (entry for entry in readable if archives.format_suffix(path) in entry.suffixes)
    chosen = None if source.reading.format else next(recognised, None) or next(claimed, None)
    chosen = chosen or registry.formats.named(source.reading.format or "csv")
    if chosen.read is None:
        raise source.error(f"the format '{chosen.name}' can be written but not read")
    recording = chosen.read(source)
    truncated = ("The archive is truncated. What it holds was read.",) if cut_short else ()
    return evolve(recording, format=chosen.name, notes=truncated + recording.notes)
