"""How often a debrief agrees with the truth, on the flown missions and on fresh simulated ones.

    python benchmarks/debriefs.py flown
    python benchmarks/debriefs.py simulated [--runs 240] [--seed 1000] [--sensor NAME]

A simulated mission is written to an ACMI file and a plan, and scored from those alone. Its truth is the
generator's own log.
"""

import argparse
import json
import os
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from attrs import evolve

from skygram.debriefing import debrief
from skygram.engine.plane import Plane
from skygram.grammars import load_grammar
from skygram.plans import read_plan
from skygram.recordings import read
from skygram.simulation import simulate

VARIANTS = "ABCFGHIJKLMN"
COPIES = {"as flown": (0, False), "mirrored": (0, True), "rotated": (137, False), "both": (251, True)}


def moved(recording, plan, degrees, mirror):
    """A copy of a mission, mirrored east to west and turned about its centre."""
    plane = Plane.around(recording)

    def move(longitude, latitude):
        x, y = plane.project(longitude, latitude)
        point = ((-x if mirror else x) + 1j * y) * np.exp(1j * np.radians(degrees))
        return plane.unproject(point.real, point.imag)

    tracks = tuple(
        evolve(track, position=np.column_stack([*move(*track.position[:, :2].T), track.position[:, 2]]))
        for track in recording.tracks
    )
    places = {}
    for name, point in plan.places.items():
        x, y = move(np.array([point.x]), np.array([point.y]))
        places[name] = evolve(point, x=float(x[0]), y=float(y[0]))
    return evolve(recording, tracks=tracks), evolve(plan, places=places)


def by_second(periods, end):
    names = np.full(int(end), "", object)
    for name, begin, until in periods:
        names[round(begin) : round(until)] = name
    return names


def spans(periods):
    return [(period.name, period.begin, period.end) for period in periods]


class Tally:
    def __init__(self):
        self.phases, self.agreed, self.seen = [], [], defaultdict(Counter)
        self.activities = Counter()

    def add(self, label, result, phases, verdicts, end):
        self.phases.append(np.mean(by_second(spans(result.phases), end) == by_second(phases, end)))
        if self.phases[-1] < 0.95:
            print(f"{label}: phases {self.phases[-1]:.3f}: {spans(result.phases)}, not {phases}")
        for name, truth in verdicts.items():
            self.agreed.append(result.verdicts[name] == truth)
            self.seen[name][truth] += 1
            if not self.agreed[-1]:
                judgement = {**result.objectives, **result.contracts}[name]
                evidence = " ".join(f"{moment.time:.0f} s: {moment.text}" for moment in judgement.evidence)
                print(f"{label}: {name} is {judgement.verdict}, not {truth}. {evidence}", flush=True)

    def add_activities(self, result, truth, end):
        """The log's own seconds, for the side under review."""
        for asset in result.review.own.assets:
            true = by_second(spans(truth.get(asset.track.id, ())), end)
            found = by_second(spans(result.activities[asset.track.id]), end)
            self.activities.update(zip(true[true != ""], found[true != ""], strict=True))

    def report(self):
        print(f"verdicts: {sum(self.agreed)} of {len(self.agreed)} ({np.mean(self.agreed):.2%})")
        for name, counts in self.seen.items():
            print(f"  {name}: {dict(counts)}")
        print(f"phases by the second: mean {np.mean(self.phases):.3f}, worst {min(self.phases):.3f}")
        if total := self.activities.total():
            right = Counter({true: count for (true, found), count in self.activities.items() if true == found})
            print(f"Level II by the second: {right.total() / total:.3f}")
            for name in sorted({true for true, _ in self.activities}):
                row = Counter({found: count for (true, found), count in self.activities.items() if true == name})
                shares = ", ".join(
                    f"{found or 'none'} {count / row.total():.3f}" for found, count in row.most_common(3)
                )
                print(f"  {name} ({row.total() / total:.1%} of the time), found as: {shares}")


def flown(tally, grammar, _):
    for file in sorted(Path(os.environ["SKYGRAM_DATA"], "flown").glob("oca-*.zip.acmi")):
        stem = file.name.removesuffix(".zip.acmi")
        truth = json.loads(file.with_name(f"{stem}.truth.json").read_text())
        begins = list(truth["phases"].values())
        phases = list(zip(truth["phases"], begins, [*begins[1:], truth["end"]], strict=True))
        recording = read(file)
        plan = read_plan(file.with_name(f"{stem}.plan.toml")).resolve(recording)
        for copy, change in COPIES.items():
            tracks, places = moved(recording, plan, *change)
            result = debrief(tracks, grammar, plan=places)
            tally.add(f"{stem} {copy}", result, phases, truth["objectives"] | truth["contracts"], truth["end"])


def simulated(tally, grammar, options):
    variants = {variant: grammar.with_settings({"variant": variant}) for variant in VARIANTS}
    with tempfile.TemporaryDirectory() as folder:
        recording, plan = Path(folder, "run.acmi"), Path(folder, "run.toml")
        for seed in range(options.seed, options.seed + options.runs):
            variant = VARIANTS[seed % len(VARIANTS)]
            run = simulate("oca", variants[variant], seed=seed, sensor=options.sensor)
            run.write(recording, plan=plan)
            result, log = debrief(recording, grammar, plan=plan), run.log
            tally.add(f"variant {variant}, seed {seed}", result, spans(log.phases), log.verdicts, log.end)
            tally.add_activities(result, log.activities, log.end)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("missions", choices=["flown", "simulated"])
    parser.add_argument("--runs", type=int, default=240)
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--sensor")
    options = parser.parse_args()
    tally = Tally()
    {"flown": flown, "simulated": simulated}[options.missions](tally, load_grammar("oca"), options)
    tally.report()


if __name__ == "__main__":
    main()
