"""Time the reading of a large ACMI file beside pyacmi, and measure its memory.

    python benchmarks/reading.py [--peer PYTHON] [--megabytes 50] [--keep FILE] [FILE.acmi ...]

PYTHON, or else SKYGRAM_PYACMI, is an interpreter that has `pyacmi` and `constantly`. With no FILE, the script
writes one in the manner of DCS: 80 aircraft in four-ships, each updated on its own phase about five times a second.
Each reader runs in a fresh process, and the clock runs round the call that loads the file.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl

AIRCRAFT, STEP, PHASES, BYTES_A_LINE = 80, 0.22, 11, 72.5

SKYGRAM = (
    "import polars, skygram.recordings as r; registry = r.Registry(); load = lambda f: r.read(f, registry=registry)"
)
PYACMI = "import pyacmi; load = lambda f: pyacmi.Acmi().load_acmi(f)"
TIMING = """
import resource, sys, time
start = time.process_time()
load(sys.argv[1])
print(time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


def flights(steps: int) -> pl.DataFrame:
    """Four-ships that alternate straight legs and turns, in order of time."""
    generator = np.random.default_rng(0)
    parts = []
    for flight in range(AIRCRAFT // 4):
        legs = steps // 250 + 1
        rate = np.repeat(generator.normal(0, 0.03, legs) * (np.arange(legs) % 2), 250)[:steps]
        heading = generator.uniform(0, 2 * np.pi) + np.cumsum(rate) * STEP
        lead = generator.uniform(1e5, 4e5) + 1j * generator.uniform(1e5, 4e5)
        lead = lead + np.cumsum(220 * STEP * 1j * np.exp(-1j * heading))
        for wing in range(4):
            number = 4 * flight + wing
            place = lead + wing * (300 - 150j) * np.exp(-1j * heading)
            columns = {
                "number": number,
                "time": STEP * (np.arange(steps) + number % PHASES / PHASES),
                "lon": place.real / 80_000,
                "lat": place.imag / 111_000,
                "height": 4000 + 200 * flight + generator.normal(0, 1, steps),
                "roll": np.degrees(np.arctan(rate * 22.4)),
                "yaw": np.degrees(heading) % 360,
                "u": place.real,
                "v": place.imag,
            }
            parts.append(pl.DataFrame(columns).with_row_index("step"))
    return pl.concat(parts).sort("time", "number")


def write_acmi(path: Path, megabytes: float) -> None:
    rows = flights(int(megabytes * 1e6 / BYTES_A_LINE / AIRCRAFT))
    number, time = pl.col("number"), pl.col("time").round(2)
    places = {"lon": 7, "lat": 7, "height": 2, "roll": 1, "yaw": 1, "u": 2, "v": 2}
    lon, lat, height, roll, yaw, u, v = (pl.col(name).round(digits) for name, digits in places.items())
    colour = pl.when(number < AIRCRAFT // 2).then(pl.lit("Blue")).otherwise(pl.lit("Red"))
    labels = pl.format(",Type=Air+FixedWing,Name=F-16C,Pilot=Pilot {},Color={}", number + 1, colour)
    text = pl.concat_str(
        pl.when(time.ne_missing(time.shift())).then(pl.format("#{}\n", time)),
        pl.format("{}01,T={}|{}|{}|{}||{}|{}|{}|{}", number + 1, lon, lat, height, roll, yaw, u, v, yaw),
        pl.when(pl.col("step") == 0).then(labels),
        ignore_nulls=True,
    )
    with path.open("wb") as file:
        file.write(b"FileType=text/acmi/tacview\nFileVersion=2.2\n0,ReferenceTime=2026-03-01T10:00:00Z\n")
        file.write(b"0,ReferenceLongitude=37\n0,ReferenceLatitude=41\n")
        rows.select(text).write_csv(file, include_header=False, quote_style="never")


def measure(python: str, setup: str, path: Path, runs: int) -> tuple[float, float]:
    """The least CPU seconds of some runs, and that run's peak memory in MB."""
    results = []
    for _ in range(runs):
        run = subprocess.run([python, "-c", setup + TIMING, path], capture_output=True, text=True, check=True)
        seconds, memory = map(float, run.stdout.split()[-2:])
        results.append((seconds, memory))
    return min(results)


def compare(path: Path, peer: str | None) -> None:
    seconds, memory = measure(sys.executable, SKYGRAM, path, runs=3)
    print(f"{path.name}, {path.stat().st_size / 1e6:.1f} MB on disk")
    print(f"  skygram {seconds:6.2f} CPU s {memory:6.0f} MB")
    if peer:
        peer_seconds, peer_memory = measure(peer, PYACMI, path, runs=2)
        print(f"  pyacmi  {peer_seconds:6.2f} CPU s {peer_memory:6.0f} MB   {peer_seconds / seconds:.1f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--peer", default=os.environ.get("SKYGRAM_PYACMI"))
    parser.add_argument("--megabytes", type=float, default=50)
    parser.add_argument("--keep", type=Path, help="write the file here, and leave it")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        made = arguments.keep or Path(folder, "eighty.txt.acmi")
        if not arguments.files:
            # A process of its own, because a child's peak memory starts at its parent's.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(write_acmi, made, arguments.megabytes).result()
        for path in arguments.files or [made]:
            compare(path, arguments.peer)


if __name__ == "__main__":
    main()
