"""A record of finished jobs, from which a batch that was killed goes on with nothing lost or repeated."""

from collections.abc import Callable, Mapping
from pathlib import Path

import msgspec

from skygram.engine.errors import InputError, Location
from skygram.engine.files import cannot_write
from skygram.workers import Job, Row, Workers

NAME = "journal.jsonl"


def complete(
    folder: Path,
    jobs: Mapping[str, Job],
    workers: Workers,
    progress: Callable[[float], None] | None = None,
    stands: Callable[[Row], bool] = bool,
) -> list[Row]:
    """Run the jobs that the folder's journal lacks, and give every job's row in the jobs' order.

    A key must change whenever its job's result would. A row that no longer `stands` is done again.
    """
    path = folder / NAME
    try:
        folder.mkdir(parents=True, exist_ok=True)
        journal = path.open("a+b")
    except OSError as error:
        raise cannot_write(folder, error) from error
    with journal:
        journal.seek(0)
        # A line that was being written when the driver died has no end.
        whole, end, _ = journal.read().rpartition(b"\n")
        journal.truncate(len(whole + end))
        rows = _rows(whole, path)
        missing = {key: job for key, job in jobs.items() if key not in rows or not stands(rows[key])}
        for done, (key, row) in enumerate(workers.run(missing), len(jobs) - len(missing) + 1):
            line = msgspec.json.encode((key, row))
            journal.write(line + b"\n")
            journal.flush()
            rows |= _rows(line, path)
            if progress:
                progress(done / len(jobs))
    return [rows[key] for key in jobs]


def _rows(lines: bytes, path: Path) -> dict[str, Row]:
    try:
        return dict(msgspec.json.Decoder(tuple[str, Row]).decode_lines(lines))
    except msgspec.DecodeError as error:
        raise InputError(
            f"this journal is damaged: {error}", Location(str(path)), "Delete it to start again."
        ) from error
