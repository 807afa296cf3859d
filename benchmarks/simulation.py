"""Aircraft-seconds simulated per CPU second, beside BlueSky.

python benchmarks/simulation.py [--bluesky PYTHON]

PYTHON is the interpreter of an environment that has bluesky-simulator. Both sides are timed after loading, and both
give every aircraft's longitude, latitude and height once a second.
"""

import argparse
import os
import subprocess
import time

from skygram.grammars import load_grammar
from skygram.simulation import simulate

BLUESKY = """
import pathlib, tempfile, time
import bluesky as bs

with tempfile.TemporaryDirectory() as folder:
    # The default plugins include a network feed, so none is enabled.
    defaults = (pathlib.Path(bs.__file__).parent / "resources" / "default.cfg").read_text()
    config = pathlib.Path(folder, "settings.cfg")
    config.write_text(defaults + "\\nenabled_plugins = []\\nsimdt = 1.0\\n")
    bs.init(mode="sim", detached=True, workdir=folder, configfile=config)
    for n in range(30):
        bs.stack.stack(f"CRE A{n} B744 {50 + n / 10} 4 {12 * n} FL250 300")
        for leg in range(1, 7):
            bs.stack.stack(f"ADDWPT A{n} {50 + n / 10 + leg % 2} {4 + leg * 2}")
    bs.sim.step()
    begin, start, rows = bs.sim.simt, time.process_time(), []
    while bs.sim.simt < begin + 3600:
        bs.sim.step()
        rows.append((bs.traf.lon.copy(), bs.traf.lat.copy(), bs.traf.alt.copy()))
    assert len(rows) == 3600 and bs.traf.ntraf == 30
    print(30 * 3600 / (time.process_time() - start))
"""


def rate(mission, runs=40):
    """Aircraft-seconds a second, and milliseconds a run."""
    grammar = load_grammar(mission)
    simulate(mission, grammar).recording  # noqa: B018
    start, samples = time.process_time(), 0
    for seed in range(runs):
        tracks = simulate(mission, grammar, seed=seed).recording.tracks
        samples += sum(len(track.time) for track in tracks if track.kind == "aircraft")
    spent = time.process_time() - start
    return samples / spent, 1000 * spent / runs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bluesky", metavar="PYTHON", default=os.environ.get("SKYGRAM_BLUESKY"))
    python, peer = parser.parse_args().bluesky, None
    if python:
        output = subprocess.run([python, "-c", BLUESKY], capture_output=True, text=True, check=True).stdout
        peer = float(output.split()[-1])
        print(f"{'BlueSky':14}{peer:12,.0f} aircraft-seconds a second")
    for mission in ("oca", "sneak_attack"):
        own, milliseconds = rate(mission)
        ratio = f", {own / peer:.1f} times BlueSky" if peer else ""
        print(f"{mission:14}{own:12,.0f} aircraft-seconds a second, {milliseconds:.0f} ms a run{ratio}")


if __name__ == "__main__":
    main()
