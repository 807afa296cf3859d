"""Accuracy and speed of cleaning and of event inference.

Usage: SKYGRAM_DATA=FOLDER python benchmarks/tracks.py [smoothing] [stitching] [events] [speed]
"""

import json
import os
import sys
import time
import tracemalloc
from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

from skygram.engine.arrays import wrap_angle
from skygram.engine.cleaning import observe
from skygram.engine.recording import Recording, Track
from skygram.engine.sensing import sense
from skygram.grammars import load_grammar
from skygram.recordings import read
from skygram.simulation import simulate

DATA = Path(os.environ["SKYGRAM_DATA"])
SENSING = load_grammar("sensing")
MISSIONS, SEEDS = ("sneak_attack", "oca"), range(10)


def scene_of(recording):
    return observe(recording, SENSING.tables.parameters, SENSING.registry)


@cache
def simulations(mission):
    grammar = load_grammar(mission)
    return [simulate(mission, grammar, seed=seed) for seed in SEEDS]


def seen_by(sensor, recording, seed):
    return sense(recording, SENSING.registry.sensors[sensor], SENSING.tables.parameters, np.random.default_rng(seed))


def degraded(mission, sensor):
    for seed, run in zip(SEEDS, simulations(mission), strict=True):
        yield run, seen_by(sensor, run.recording, seed)


def errors(scene, id, times, course, speed):
    """Degrees and metres a second by which a track's mover is off the truth, while it is airborne and observed."""
    tracks = scene.tracks
    movers = np.array([index for index, mover in enumerate(tracks.movers) if id in mover.ids], np.int64)
    samples = tracks.sample_at(movers[:, None], times)
    valid = (np.abs(tracks.time[samples] - times) < 1) & tracks.observed[samples] & (speed > 25)
    rows, samples = np.nonzero(valid)[1], samples[valid]
    found = tracks.heading[samples] - scene.plane.north(tracks.x[samples], tracks.y[samples])
    return np.abs([np.degrees(wrap_angle(found - course[rows])), tracks.speed[samples] - speed[rows]])


def print_errors(name, parts):
    heading, speed = np.nanquantile(np.concatenate(parts, axis=1), [0.5, 0.95], axis=1).T
    print(f"{name:32} heading {heading[0]:.2f}, {heading[1]:.2f} deg   speed {speed[0]:.1f}, {speed[1]:.1f} m/s")


def smoothing():
    print("Median and 95th percentile of the error")
    recording = read(DATA / "tracks/opensky-uk.csv")
    scene, table = scene_of(recording), pl.read_csv(DATA / "tracks/opensky-uk.csv", infer_schema_length=None)
    parts = []
    for (id,), rows in table.group_by("icao24"):
        times, course, speed = rows.select("time", "heading", "velocity").to_numpy().T
        parts.append(errors(scene, id, times - recording.epoch.timestamp(), np.radians(course), speed))
    print_errors("opensky-uk, against its own log", parts)
    for sensor in "gps", "adsb", "radar":
        parts = []
        for run, sensed in degraded("oca", sensor):
            scene, true = scene_of(sensed.recording), run.scene.tracks
            course = true.heading - run.scene.plane.north(true.x, true.y)
            for track in sensed.recording.tracks:
                if (mover := true.mover_of(sensed.origins[track.id], track.time[0])) is not None:
                    own = np.unique(true.sample_at(mover, track.time))
                    parts.append(errors(scene, track.id, true.time[own], course[own], true.speed[own]))
        print_errors(f"simulated oca, {sensor}", parts)


def links(recording, origins):
    """Counts of the breaks that were mended, of all breaks, and of the joins between different aircraft."""
    tracks = scene_of(recording).tracks
    mover_of = {id: index for index, mover in enumerate(tracks.movers) for id in mover.ids}
    pieces = defaultdict(list)
    for track in sorted(recording.tracks, key=lambda track: track.time[0]):
        pieces[origins[track.id]].append(track.id)
    mended = [mover_of.get(a, -1) == mover_of.get(b) for ids in pieces.values() for a, b in pairwise(ids)]
    wrong = sum(origins[a] != origins[b] for mover in tracks.movers for a, b in pairwise(mover.ids))
    return np.array([sum(mended), len(mended), wrong, len(tracks.movers), len(pieces)])


def stitching():
    line = "{:32} {} of {} breaks and ghosts mended, {} wrong joins, {} movers for {} aircraft"
    truth = json.loads((DATA / "flown/radar.truth.json").read_text())["aircraft_of_track"]
    print(line.format("flown/radar", *links(read(DATA / "flown/radar.csv.gz"), truth)))
    flown = [read(path) for path in sorted(DATA.glob("flown/*.acmi"))]
    scenes = [seen_by("radar", recording, seed) for recording in flown for seed in range(3)]
    print(line.format("flown missions, simulated radar", *sum(links(each.recording, each.origins) for each in scenes)))
    for mission in MISSIONS:
        counts = sum(links(sensed.recording, sensed.origins) for _, sensed in degraded(mission, "radar"))
        print(line.format(f"simulated {mission}, radar", *counts))


def events():
    """An event is right if its kind, source, target and weapon are, and its time is within 5 s."""
    found, true, right = Counter(), Counter(), Counter()
    for run in (run for mission in MISSIONS for run in simulations(mission)):
        times = defaultdict(list)
        for event in run.scene.events:
            true[event.kind] += 1
            times[event.kind, event.source, event.target, event.weapon].append(event.time)
        for event in scene_of(run.recording).events:
            found[event.kind] += 1
            alike = times[event.kind, event.source, event.target, event.weapon]
            right[event.kind] += any(abs(event.time - other) <= 5 for other in alike)
    for kind in sorted(true.keys() - {"call", "left_area"}):
        print(f"simulated {kind:22} {right[kind]} right of {found[kind]} found and {true[kind]} true")


def circling(aircraft, hours, rate):
    times = np.arange(0, hours * 3600, 1 / rate)
    angles = times / 60 + np.arange(aircraft)[:, None]
    positions = np.stack(
        [angles[:, :1] / 50 + 0.15 * np.sin(angles), 0.15 * np.cos(angles), 6000 + 0 * angles], axis=-1
    )
    return Recording(tuple(Track(str(index), times, position) for index, position in enumerate(positions)))


def speed():
    cases = {name: read(DATA / f"tracks/{name}.csv.gz") for name in ("adsb-airways", "adsb-hold")}
    cases |= {f"{n} aircraft, {hours} h at 5 Hz": circling(n, hours, 5) for n, hours in [(8, 1), (80, 1), (8, 10)]}
    cases |= {f"{n} aircraft, 1 h on radar": seen_by("radar", circling(n, 1, 1), 0).recording for n in (40, 400)}
    for name, recording in cases.items():
        seconds = []
        for _ in range(4):
            start = time.process_time()
            scene_of(recording)
            seconds.append(time.process_time() - start)
        tracemalloc.start()
        scene_of(recording)
        print(f"{name:32} {min(seconds) * 1000:.0f} ms of CPU, {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
        tracemalloc.stop()


if __name__ == "__main__":
    for study in sys.argv[1:] or ["smoothing", "stitching", "events", "speed"]:
        globals()[study]()
