"""Time the parser beside its peers, in CPU seconds.

    python benchmarks/parsing.py [pivot] [segments] [orbits] [whole] [scaling]

A peer is timed if SKYGRAM_DEPCCG, SKYGRAM_RUPTURES, SKYGRAM_TRAFFIC or SKYGRAM_PYACMI names an interpreter that
has it. `orbits` needs SKYGRAM_DATA. Except in `whole`, both sides are timed warm, after loading.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
import tracemalloc
from itertools import product
from pathlib import Path

import numpy as np
from reading import PYACMI, measure, write_acmi

from skygram.engine.cleaning import observe
from skygram.engine.parser import pivot_table
from skygram.engine.parser.segments import segment
from skygram.engine.recording import Recording, Track
from skygram.grammars import load_grammar
from skygram.parsing import parse
from skygram.recordings import read

AIR = load_grammar()
PEER = """
import json, sys, time
given = json.load(sys.stdin)
{setup}
def once():
    start = time.process_time()
    result = run()
    return time.process_time() - start, result
print(json.dumps(min(once() for _ in range(3))))
"""
DEPCCG = """
import numpy as np
from depccg.cat import Category
from depccg.parsing import run as search
from depccg.types import CombinatorResult, ScoringResult, Token
categories = [Category.parse(name) for name in given["names"]]
rules = {}
for parent, left, right in given["rules"]:
    made = CombinatorResult(categories[parent], "", "", True)
    rules.setdefault((categories[left], categories[right]), []).append(made)
tokens = [Token.of_word("w") for _ in given["costs"]]
scores = ScoringResult(-np.array(given["costs"], np.float32), np.zeros((len(tokens), len(tokens) + 1), np.float32))
def run():
    binary, unary = lambda *pair: rules.get(pair, []), lambda _: []
    found = search(tokens, scores, categories, categories[:1], binary, unary, use_beta=False)
    return -float(found[0][0].score)
"""
RUPTURES = """
import numpy as np, ruptures
signal = np.array(given["signal"])
search = ruptures.Pelt(jump=5) if given["method"] == "Pelt" else ruptures.KernelCPD("linear")
run = lambda: len(search.fit(signal).predict(pen=50))
"""
TRAFFIC = """
import pandas as pd
from traffic.core import Flight
table = pd.DataFrame(given).assign(icao24="0", callsign="A")
table["timestamp"] = pd.to_datetime(table.timestamp, unit="s", utc=True)
run = lambda: len(list(Flight(table).holding_pattern()))
"""


def ours(work, repeats=5):
    """The least CPU time of a few runs after a first, and the result."""
    result, times = work(), []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times), result


def beside(seconds, title, peer, setup, given):
    if python := os.environ.get(f"SKYGRAM_{peer.upper()}"):
        script = PEER.format(setup=setup)
        output = subprocess.run(
            [python, "-c", script], input=json.dumps(given), capture_output=True, text=True, check=True
        )
        theirs, result = json.loads(output.stdout.splitlines()[-1])
        print(
            f"  {title}: {theirs * 1000:.1f} ms, giving {result:.6g}; skygram is {theirs / seconds:.1f} times as fast"
        )


def pivot():
    """Each of 80 tokens may be any of 8 categories."""
    application = [("{x}", "{x}/{y}", "{y}"), ("{x}", "{y}", "{x}\\{y}")]
    ambiguous_tokens(application)
    ambiguous_tokens([*application, ("{x}/{z}", "{x}/{y}", "{y}/{z}")])


def ambiguous_tokens(patterns):
    names = ["A", "B", "A/A", "A/B", "B/A", "B/B", "A\\B", "B\\A"]
    written = {tuple(p.format(x=x, y=y, z=z) for p in rule) for rule in patterns for x, y, z in product("AB", repeat=3)}
    rules = np.array(sorted([names.index(name) for name in rule] for rule in written if set(rule) <= set(names)))
    costs = -np.log(np.random.default_rng(0).dirichlet(np.ones(8), 80))

    def work():
        tokens = np.full((costs.size, pivot_table.MARKS), -1)
        position, tokens[:, pivot_table.SYMBOL] = np.divmod(np.arange(costs.size), 8)
        tokens[:, pivot_table.FIRST], tokens[:, pivot_table.LAST] = position, position + 1
        context = pivot_table.Context(sets=False)
        trees, totals = pivot_table.fill(tokens, costs.ravel(), rules, np.zeros(len(rules)), context, np.inf)
        return totals[(trees[:, pivot_table.SYMBOL :] == [0, 0, 80]).all(axis=1)].item()

    seconds, best = ours(work)
    print(f"Pivot table, 80 tokens and {len(rules)} rules: {seconds * 1000:.1f} ms, giving {best:.6g}")
    beside(seconds, "depccg", "depccg", DEPCCG, {"names": names, "rules": rules.tolist(), "costs": costs.tolist()})


def sky(flights, seconds, orbiting=False):
    """Two-ships at a steady density that wander, or fly one long racetrack."""
    rng, time, tracks = np.random.default_rng(0), np.arange(float(seconds)), []
    for flight in range(flights):
        legs = seconds // 75 + 1
        rates = np.full(legs, np.pi / 75) if orbiting else rng.normal(0, 0.015, legs)
        heading = np.cumsum(np.repeat(rates * (np.arange(legs) % 2), 75)[:seconds])
        path = 1e5 * np.sqrt(flights) * complex(*rng.random(2)) + np.cumsum(200 * np.exp(1j * heading))
        for wing in range(2):
            position = np.column_stack([path.real + 400 * wing, path.imag, np.full(seconds, 5000.0)])
            tracks.append(Track(f"{flight}-{wing}", time, position + rng.normal(0, 3, position.shape)))
    return Recording(tuple(tracks), geographic=False)


def segments():
    recording = Recording(sky(1, 3600).tracks[:1], geographic=False)
    parameters = AIR.tables.parameters
    scenes = [observe(recording, parameters, AIR.registry) for _ in range(7)]
    tracks = scenes[0].tracks
    seconds, found = ours(lambda: segment(scenes.pop(), AIR.registry))
    print(f"Segments of a track-hour: {seconds * 1000:.2f} ms, giving {len(found.first)}")
    signal = np.column_stack([np.gradient(tracks.heading) / 0.005, tracks.speed / 10, tracks.z / 100]).tolist()
    for method in ("Pelt", "KernelCPD"):
        beside(seconds, f"ruptures {method}", "ruptures", RUPTURES, {"signal": signal, "method": method})


def orbits():
    """The whole parse of a five-hour flight, from the raw reports."""
    recording = read(Path(os.environ["SKYGRAM_DATA"]) / "tracks/adsb-hold.csv.gz")
    seconds, found = ours(lambda: parse(recording, AIR))
    print(f"Orbits in a five-hour flight: {seconds * 1000:.0f} ms, giving {len(found.root.find('orbit'))}")
    (track,), tracks = recording.tracks, observe(recording, AIR.tables.parameters, AIR.registry).tracks
    course = np.degrees(np.interp(track.time, tracks.time, tracks.heading)) % 360
    columns = {"timestamp": track.time + recording.epoch.timestamp(), "track": course}
    columns |= dict(zip(("longitude", "latitude", "altitude"), (track.position / [1, 1, 0.3048]).T, strict=True))
    beside(seconds, "traffic", "traffic", TRAFFIC, {name: values.tolist() for name, values in columns.items()})


def whole():
    """The command, from start to exit, against the time that pyacmi takes inside its call to load the file."""

    def command(path):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, "-m", "skygram", "parse", path], capture_output=True, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    with tempfile.TemporaryDirectory() as folder:
        write_acmi(path := Path(folder) / "large.acmi", 50)
        seconds = min(command(path) for _ in range(3))
        print(f"skygram parse of 50 MB and 80 aircraft: {seconds:.2f} s")
        if python := os.environ.get("SKYGRAM_PYACMI"):
            theirs = measure(python, PYACMI, path, 2)[0]
            print(f"  pyacmi, loading only: {theirs:.2f} s; skygram takes {seconds / theirs:.2f} of that")


def scaling():
    def cost(recording):
        seconds = ours(lambda: parse(recording, AIR, trees=1), repeats=2)[0]
        tracemalloc.start()
        parse(recording, AIR, trees=1)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return np.array([seconds, peak / 1e6])

    cases = {
        "aircraft, 20 to 200": (sky(10, 1800), sky(100, 1800)),
        "duration, 1 to 10 h": (sky(4, 3600), sky(4, 36000)),
        "one orbit, 2 to 20 h": (sky(1, 7200, orbiting=True), sky(1, 72000, orbiting=True)),
    }
    for title, recordings in cases.items():
        small, large = map(cost, recordings)
        (slower, larger), (seconds, megabytes) = large / small, large
        print(f"Ten times the {title}: time x{slower:.1f}, memory x{larger:.1f} ({seconds:.2f} s, {megabytes:.0f} MB)")


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (pivot, segments, orbits, whole, scaling)}
    for chosen in sys.argv[1:] or jobs:
        jobs[chosen]()
