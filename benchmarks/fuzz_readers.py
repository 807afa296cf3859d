"""Coverage-guided fuzzing of the readers. Any exception but InputError, or an input that takes seconds, is a fault.

    pip install atheris
    python benchmarks/fuzz_readers.py FOLDER -max_total_time=300 -timeout=10 -max_len=2048

FOLDER is filled with small files of every format to start from, and keeps the inputs that reach new code.
Whatever is read must also survive being written, and read again.
"""

import gzip
import sys
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path

import atheris
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
with atheris.instrument_imports(include=["skygram"]):
    import skygram.plugins.formats.acmi.writing
    import skygram.plugins.formats.geojson
    import skygram.plugins.formats.gpx
    import skygram.plugins.formats.igc
    import skygram.plugins.formats.kml
    import skygram.plugins.formats.readsb
    import skygram.plugins.formats.tables.parquet  # noqa: F401
    from skygram import archives
    from skygram.engine.errors import InputError
    from skygram.engine.registry import Registry
    from skygram.recordings import read, write
from formats.specimens import SPECIMENS


def seed(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in SPECIMENS.items():
        (folder / name).write_text(text, encoding="utf-8")
    (folder / "packed.gz").write_bytes(gzip.compress(SPECIMENS["plain.csv"].encode()))
    (folder / "packed.zip").write_bytes(archives.pack(SPECIMENS["current.acmi"].encode(), Path("packed.zip.acmi")))


def main() -> None:
    seed(Path(sys.argv[1]))
    registry = Registry()
    warnings.simplefilter("error")
    with tempfile.TemporaryDirectory() as folder:

        def attempt(content: bytes) -> None:
            path = Path(folder, "input")
            path.write_bytes(content)
            with suppress(InputError):
                recording = read(path, registry=registry)
                assert len({track.id for track in recording.tracks}) == len(recording.tracks)
                for track in recording.tracks:
                    assert np.all(np.diff(track.time) > 0)
                    assert np.isfinite(track.position[:, :2]).all()
                output = path.with_suffix((".acmi", ".csv", ".geojson", ".parquet")[len(content) % 4])
                write(recording, output, registry=registry)
                read(output, registry=registry)

        atheris.Setup(sys.argv, attempt)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
