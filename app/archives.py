"""Zip and gzip, which may wrap a recording of any format."""

import gzip
import io
import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import IO

from skygram.engine.errors import InputError, Location

LARGEST = 1_000_000_000
"""The most bytes that one file may hold once it is unpacked."""
_PIECE = 1 << 20
_ZIP, _GZIP, _SEVEN_ZIP = b"PK\x03\x04", b"\x1f\x8b", b"7z\xbc\xaf"
_PACKING = (".gz", ".zip")


def unpack(path: Path, suffixes: Iterable[str]) -> tuple[bytes, bool]:
    """A file's content, and whether its packing was cut short. In a zip, a member with one of `suffixes` is read."""
    content = io.BytesIO()
    try:
        with path.open("rb") as file:
            for piece in _pieces(file, path, tuple(suffixes)):
                content.write(piece)
                _check_size(content.tell(), path)
    except EOFError:
        return content.getvalue(), True
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, struct.error, ValueError, RuntimeError) as error:
        raise InputError(f"this archive is damaged or locked: {error}", Location(str(path))) from error
    except OSError as error:
        raise InputError(f"cannot read: {error.strerror or error}", Location(str(path))) from error
    return content.getvalue(), False


def pack(content: bytes, path: Path) -> bytes:
    """Wrap the content as the file's name asks. No clock time is stored, so the bytes are repeatable."""
    name = path.name.lower()
    if name.endswith(".gz"):
        return gzip.compress(content, compresslevel=4, mtime=0)
    if not name.endswith((".zip", ".zip.acmi")):
        return content
    packed = io.BytesIO()
    member = zipfile.ZipInfo("recording" + (".txt.acmi" if name.endswith(".acmi") else format_suffix(path)))
    member.create_system, member.external_attr = 3, 0o644 << 16
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(member, content, zipfile.ZIP_DEFLATED, compresslevel=4)
    return packed.getvalue()


def format_suffix(path: Path) -> str:
    """The suffix that names the format: `.csv` for `Radar.CSV.gz`."""
    return (Path(path.stem) if path.suffix.lower() in _PACKING else path).suffix.lower()


def _pieces(file: io.BufferedReader, path: Path, suffixes: tuple[str, ...]) -> Iterator[bytes]:
    magic = file.peek(4)[:4]
    if magic == _SEVEN_ZIP:
        raise InputError("7z archives are not read", Location(str(path)), "Unpack it, or save it again as a zip.")
    if magic.startswith(_GZIP):
        yield from _read(gzip.GzipFile(fileobj=file))
    elif magic != _ZIP:
        _check_size(path.stat().st_size, path)
        yield from _read(file)
    elif zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            member = _member(archive, path, suffixes)
            _check_size(member.file_size, path)
            with archive.open(member) as stream:
                yield from iter(lambda: stream.read(_PIECE), b"")
    else:
        yield from _salvage(file)


def _read(stream: io.BufferedIOBase) -> Iterator[bytes]:
    """`read1` hands over what a truncated gzip holds before it raises EOFError."""
    return iter(lambda: stream.read1(_PIECE), b"")


def _member(archive: zipfile.ZipFile, path: Path, suffixes: tuple[str, ...]) -> zipfile.ZipInfo:
    files = [entry for entry in archive.infolist() if not entry.is_dir() and "__MACOSX/" not in entry.filename]
    if any(entry.filename == "[Content_Types].xml" for entry in files):
        raise InputError("this is a spreadsheet or document", Location(str(path)), "Save the table as CSV.")
    known = [entry for entry in files if PurePosixPath(entry.filename).suffix.lower() in suffixes] or files
    if len(known) == 1 or (known and path.suffix.lower() == ".kmz"):
        if known[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("only the deflate method is read")
        return known[0]
    names = ", ".join(entry.filename for entry in known[:5])
    raise InputError(
        f"this zip holds {len(known)} files and must hold one recording: {names}",
        Location(str(path)),
        "Unpack it, and name the files of one sortie.",
    )


def _salvage(file: IO[bytes]) -> Iterator[bytes]:
    """The first member of a zip that lost its end, and with it the directory that `zipfile` needs."""
    file.seek(0)
    method, name_length, extra_length = struct.unpack("<8xH16xHH", file.read(30))
    file.seek(name_length + extra_length, io.SEEK_CUR)
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    with suppress(zlib.error):
        while not inflater.eof and (piece := file.read(1 << 14)):
            yield piece if method == zipfile.ZIP_STORED else inflater.decompress(piece)
    raise EOFError


def _check_size(size: int, path: Path) -> None:
    if size > LARGEST:
        raise InputError(
            f"this file holds more than the limit of {LARGEST // 10**9} GB when unpacked",
            Location(str(path)),
            "Cut the recording into shorter parts.",
        )
