"""Showing long work on a terminal."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_PATIENCE = 0.5
"""Seconds. Work that ends sooner shows nothing, and never pays for importing rich."""


@contextmanager
def showing(label: str) -> Iterator[Callable[[float], None]]:
    """Show a bar on standard error while the block runs, if that is a terminal.

    The block may call the result with the share that is done, from 0 to 1. Until it does, the bar pulses.
    """
    share: float | None = None
    finished = threading.Event()

    def report(done: float) -> None:
        nonlocal share
        share = done

    def draw() -> None:
        if finished.wait(_PATIENCE):
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

        columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
        with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(label, total=None)
            while not finished.wait(0.1):
                if share is not None:
                    bar.update(task, total=1, completed=share)

    if not sys.stderr.isatty():
        yield report
        return
    painter = threading.Thread(target=draw, daemon=True)
    painter.start()
    try:
        yield report
    finally:
        finished.set()
        painter.join()
