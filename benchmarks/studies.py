"""Monte-Carlo studies at scale, in wall-clock seconds. Run it on an idle machine.

    python benchmarks/studies.py [--runs 100] [--looks 1] [--kill]

It times a tenth of the runs and all of them on one worker, and then all on two. With --kill it only checks that a study
whose worker and then whose driver are killed ends with the same table as one that is left alone.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl
import psutil


def start(folder, runs, looks, workers):
    options = {"--runs": runs, "--looks": looks, "--workers": workers, "-o": folder}
    arguments = [str(word) for option in options.items() for word in option]
    return subprocess.Popen(
        [sys.executable, "-m", "skygram", "montecarlo", "oca", *arguments], stdout=subprocess.DEVNULL
    )


def finish(folder, *design):
    """The seconds that it takes, the most memory that its processes hold together in MB, and its table."""
    began, driver, peak = time.monotonic(), start(folder, *design), 0
    while driver.poll() is None:
        family = (psutil.Process(driver.pid), *psutil.Process(driver.pid).children(recursive=True))
        peak = max(peak, sum(getattr(one.as_dict(["memory_info"])["memory_info"], "rss", 0) for one in family))
        time.sleep(0.2)
    return time.monotonic() - began, peak / 1e6, pl.read_parquet(folder / "runs.parquet")


def scale(folder, runs, looks):
    few, many, shared = (finish(folder / f"{n}-{w}", n, looks, w) for n, w in ((runs // 10, 1), (runs, 1), (runs, 2)))
    print(f"{runs} runs on one worker: {many[0]:.1f} s and {many[1]:.0f} MB")
    print(f"Ten times the runs: time x{many[0] / few[0]:.1f}, memory x{many[1] / few[1]:.2f}")
    print(f"Two workers: {many[0] / shared[0]:.2f} times one; same table: {many[2].equals(shared[2])}")


def kill(folder, runs, looks):
    journal = folder / "killed/journal.jsonl"

    def wait_for(count):
        while not journal.exists() or journal.read_bytes().count(b"\n") < count:
            time.sleep(0.2)

    driver = start(folder / "killed", runs, looks, 2)
    wait_for(runs // 4)
    max(psutil.Process(driver.pid).children(), key=lambda child: child.cpu_times().user).kill()
    wait_for(runs // 2)
    driver.kill()
    driver.wait()
    resumed, (seconds, _, undisturbed) = (
        finish(folder / "killed", runs, looks, 2)[2],
        finish(folder / "alone", runs, looks, 2),
    )
    print(f"{runs} runs on two workers: {seconds:.0f} s, {undisturbed['error'].count()} failed")
    lines = journal.read_bytes().count(b"\n")
    print(f"With a killed worker and a killed driver: {lines} runs done; same table: {resumed.equals(undisturbed)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--looks", type=int, default=1)
    parser.add_argument("--kill", action="store_true")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (kill if given.kill else scale)(Path(scratch), given.runs, given.looks)
