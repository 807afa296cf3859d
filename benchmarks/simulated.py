"""Recognition on fresh simulated scenes, beside the no-grammar baseline.

Usage: python benchmarks/simulated.py [scenes] [confidence] [airliners] [raids] [prediction] [--runs N] [--seed N]
"""

import argparse
from collections import defaultdict
from itertools import cycle
from pathlib import Path

import numpy as np
from baseline import formation_pairs

from skygram.engine.recording import Recording, Track
from skygram.engine.sensing import sense
from skygram.engine.units import UNITS
from skygram.grammars import MISSIONS, load_grammar
from skygram.measures import Agreement, agreement, compare, match_nodes, structure, timeline
from skygram.parsing import analyse, parse
from skygram.prediction import predict
from skygram.simulation import simulate

FOOT, MILE, KNOT = (UNITS[unit][0] for unit in ("ft", "nm", "kt"))


def scenes(seeds):
    """As on flown/radar, 45 s round a join or a split and 90 s round an orbit's end are left out."""
    sky, air = load_grammar(Path(__file__).with_name("scenes.sky")), load_grammar()
    for sensor in (None, "radar"):
        totals = defaultdict(Agreement)
        for seed in seeds:
            run = simulate("sky", sky, seed=seed, sensor=sensor)
            found = analyse(run.recording, air, trees=1)
            fixed = {time for track in run.truth.tracks for time in (track.begin, track.end)}
            totals["formations"] += compare(found.situation, run.truth, 45).formations
            totals["orbits"] += compare(found.situation, run.truth, 90).orbits
            for distance in (3500.0, 6500.0):
                guess, true = formation_pairs(found.scene.tracks, distance), timeline(run.truth, "formation", 2)
                totals[f"baseline formations at {distance / 1000} km"] += agreement(guess, true, 45, fixed)
        for name, total in totals.items():
            print(f"{sensor or 'clean'}: {name} F1 {total.f1:.4f} ({total.precision:.4f}, {total.recall:.4f})")


def confidence(seeds):
    """Every stage and object of the seven missions, which is right if `compare` matches it with a true one."""
    grammars = {mission: load_grammar(mission) for mission in MISSIONS}
    for sensor in (None, "radar"):
        verdicts = []
        for seed, mission in zip(range(seeds[0], seeds[0] + 4 * len(seeds)), cycle(MISSIONS), strict=False):
            run = simulate(mission, grammars[mission], seed=seed, sensor=sensor)
            found = parse(run.recording, run.grammar, trees=1)
            matched = match_nodes(found, run.truth)
            verdicts += [(node.confidence, node in matched) for node in structure(found)]
        print(f"{sensor or 'clean'}: calibration error {calibration(verdicts):.3f} over {len(verdicts)} nodes")


def calibration(verdicts):
    """The mean gap between confidence and accuracy, over ten bins."""
    confidence, right = np.array(verdicts, float).T
    bins = np.minimum((confidence * 10).astype(int), 9)
    return np.abs(np.bincount(bins, confidence - right)).sum() / len(bins)


def airliners(seeds):
    air = load_grammar()
    for sensor in (None, "adsb", "radar"):
        false = defaultdict(int)
        for seed in seeds:
            rng = np.random.default_rng(seed)
            recording = traffic(rng)
            if sensor:
                recording = sense(recording, air.registry.sensors.named(sensor), air.tables.parameters, rng).recording
            found = analyse(recording, air, trees=1)
            false["skygram"] += len(timeline(found.situation, "formation", 2))
            for distance in (3500.0, 6500.0):
                false[f"baseline at {distance / 1000} km"] += len(formation_pairs(found.scene.tracks, distance))
        print(f"airliners, {sensor or 'clean'}: false pairs {dict(false)} in {3 * len(seeds)} pairs")


def traffic(rng):
    """Three pairs: in trail on an airway, a flight level apart on one, and abreast on parallel approaches."""
    time, tracks = np.arange(900.0), []

    def add(north, east, height):
        tracks.append(Track(f"A{len(tracks)}", time, np.column_stack(np.broadcast_arrays(east, north, height))))

    cruise = rng.uniform(400, 480) * KNOT * time
    add(cruise, -30e3, 35000 * FOOT)
    add(cruise - rng.uniform(3, 6) * MILE, -30e3, 35000 * FOOT)
    add(cruise, 30e3, 36000 * FOOT)
    add(cruise * rng.uniform(0.99, 1.01) + rng.uniform(-1, 1) * MILE, 30e3, rng.choice([37000, 38000]) * FOOT)
    to_go = np.cumsum(np.linspace(140, 240, len(time)) * KNOT)[::-1]
    for east, stagger in ((0.0, 0.0), (rng.uniform(230, 1500), rng.uniform(0, 1) * MILE)):
        add(-to_go - stagger, east, 300 + (to_go + stagger) * np.tan(np.radians(3)))
    return Recording(tuple(tracks), geographic=False)


def raids(seeds):
    grammar, right = load_grammar("sneak_attack"), 0
    for seed in seeds:
        run = simulate("sneak_attack", grammar, seed=seed)
        found = parse(run.recording, grammar)
        right += all(flying(found, name) == flying(run.truth, name) for name in ("feint", "standoff_attack"))
    print(f"raids: feint and attack named rightly in {right} of {len(seeds)}")


def flying(situation, tactic):
    return {asset for node in situation.root.find(tactic) for asset in node.assets}


def prediction(seeds):
    """Half-way through the recording, and half-way to the release, with all seven missions competing."""
    grammar, library, right = load_grammar("sneak_attack"), load_grammar(MISSIONS), defaultdict(int)
    for seed in seeds:
        run = simulate("sneak_attack", grammar, seed=seed)
        release = next(event.time for event in run.truth.events if event.kind == "launch")
        for name, time in (("the recording", run.recording.end / 2), ("the run to the release", release / 2)):
            right[name] += predict(run.recording, library, at=time, samples=1).outlooks[0].mission == "sneak_attack"
    for name, count in right.items():
        print(f"prediction half-way through {name}: right in {count} of {len(seeds)}")


if __name__ == "__main__":
    studies = {study.__name__: study for study in (scenes, confidence, airliners, raids, prediction)}
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("studies", nargs="*", default=list(studies))
    options.add_argument("--runs", type=int, default=20)
    options.add_argument("--seed", type=int, default=1000)
    given = options.parse_args()
    for chosen in given.studies:
        studies[chosen](range(given.seed, given.seed + given.runs))
