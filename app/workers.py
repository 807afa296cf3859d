"""Running jobs in local processes or on a Dask cluster, whatever becomes of the workers."""

import gc
import signal
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack, closing
from typing import Any, TypeAlias

from attrs import frozen

from skygram.engine.errors import InputError

Row: TypeAlias = dict[str, Any]
"""What a job gives: plain values, with a message under `error` if it failed."""
Job: TypeAlias = Callable[[], Row]

_LIVES = 3
"""A job is given up after it has been running for this many deaths of a worker."""
_ONE_THREAD = dict.fromkeys(("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"), "1")
_CONNECT_SECONDS = 10


@frozen
class Workers:
    """`count` local processes, by default one for each core, or else the Dask cluster of this `scheduler`."""

    count: int | None = None
    scheduler: str | None = None

    def run(self, jobs: Mapping[str, Job]) -> Iterator[tuple[str, Row]]:
        """Each job's key and row, as it finishes."""
        if not jobs:
            return iter(())
        if self.scheduler:
            return _on_cluster(jobs, self.scheduler)
        from loky import cpu_count

        count = min(self.count or cpu_count(), len(jobs))
        return ((key, attempt(job)) for key, job in jobs.items()) if count == 1 else _in_processes(jobs, count)


def attempt(job: Job) -> Row:
    """The job's row, or one that says why it failed."""
    try:
        return job()
    except InputError as error:
        return {"error": str(error)}
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}
    finally:
        # A job leaves cycles that hold large arrays, and the collector counts objects rather than bytes.
        gc.collect(1)


def _in_processes(jobs: Mapping[str, Job], count: int) -> Iterator[tuple[str, Row]]:
    """A death breaks the pool and does not say whose job it was, so those that were running are then run alone."""
    from loky import ProcessPoolExecutor

    waiting, suspects, deaths = deque(jobs), deque[str](), Counter[str]()
    while waiting or suspects:
        # Idle workers leave by themselves, so none outlives a driver that is killed.
        pool = ProcessPoolExecutor(count, timeout=10, env=_ONE_THREAD, initializer=_prepare)
        try:
            queue, width = (suspects, 1) if suspects else (waiting, 2 * count)
            for key, future in _finishing(pool, jobs, queue, width):
                if not isinstance(future.exception(), BrokenExecutor):
                    yield key, future.result()
                    continue
                deaths[key] += 1
                if deaths[key] < _LIVES:
                    suspects.append(key)
                else:
                    yield key, {"error": "its worker died each time, perhaps for want of memory"}
        finally:
            pool.shutdown(kill_workers=True)


def _prepare() -> None:
    """A worker leaves Ctrl-C, which reaches it too, to the driver. It collects garbage between jobs, not in them."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(200_000)


def _on_cluster(jobs: Mapping[str, Job], address: str) -> Iterator[tuple[str, Row]]:
    """The scheduler itself runs again what a dead worker held."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "a cluster needs Dask", hint="In skygram's source folder, run: pip install '.[cluster]'"
        ) from None
    with ExitStack() as stack:
        try:
            client = stack.enter_context(closing(Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)))
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at '{address}': {error}") from error
        width = max(4 * sum(client.nthreads().values()), 16)
        for key, future in _finishing(client.get_executor(pure=False), jobs, deque(jobs), width):
            if future.cancelled():
                raise InputError("the Dask scheduler was lost", hint="Run the same command again to resume.")
            failure = future.exception()
            yield key, {"error": f"{type(failure).__name__}: {failure}"} if failure else future.result()


def _finishing(
    executor: Executor, jobs: Mapping[str, Job], queue: deque[str], width: int
) -> Iterator[tuple[str, Future[Row]]]:
    """Keep `width` jobs of the queue going, until it is empty or the executor is broken."""
    running: dict[Future[Row], str] = {}
    while True:
        try:
            while queue and len(running) < width:
                future = executor.submit(attempt, jobs[queue[0]])
                running[future] = queue.popleft()
        except BrokenExecutor:
            width = 0
        if not running:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future
