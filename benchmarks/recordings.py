"""Recognition on the outside recordings, beside the no-grammar baseline.

Usage: SKYGRAM_DATA=FOLDER python benchmarks/recordings.py [radar] [formations] [orbits] [raids] [crowds]
"""

import json
import os
import sys
from collections import defaultdict
from datetime import datetime
from itertools import combinations
from pathlib import Path

from baseline import formation_pairs

from skygram.measures import Agreement, agreement, timeline, unite
from skygram.parsing import analyse

DATA = Path(os.environ["SKYGRAM_DATA"])
BASELINES = (3500.0, 6500.0)


def radar():
    """The truth is by aircraft, so each pair of track ids counts while both tracks exist."""
    found = analyse(DATA / "flown/radar.csv.gz")
    truth = json.loads((DATA / "flown/radar.truth.json").read_text())
    ids = defaultdict(list)
    for track in found.situation.tracks:
        ids[truth["aircraft_of_track"][track.id]].append(track)

    def while_seen(aircraft, spans):
        result = {}
        groups = [[track] for track in ids[aircraft[0]]]
        for tracks in groups if len(aircraft) == 1 else ([a, b] for (a,) in groups for b in ids[aircraft[1]]):
            begin, end = max(t.begin for t in tracks), min(t.end for t in tracks)
            result[tuple(sorted(t.id for t in tracks))] = [(max(a, begin), min(b, end)) for a, b in spans]
        return result

    edges = {time for track in found.situation.tracks for time in (track.begin, track.end)} | {0, 2399}
    pairs = {k: v for pair in truth["formation_pairs"] for k, v in while_seen(pair["aircraft"], pair["spans"]).items()}
    orbits = {k: v for name, spans in truth["orbits"].items() for k, v in while_seen([name], spans).items()}
    show("radar: formation pair-seconds", agreement(timeline(found.situation, "formation", 2), pairs, 45, edges))
    for distance in BASELINES:
        guessed = formation_pairs(found.scene.tracks, distance)
        show(f"  baseline at {distance / 1000} km", agreement(guessed, pairs, 45, edges))
    show("radar: orbit seconds", agreement(timeline(found.situation, "orbit", 1), orbits, 90, edges))


def formations():
    hornets, flankers = ["101", "201", "301", "401"], ["501", "601", "701", "801"]
    cases = {
        "acmi/dcs-4v4-hornet-su27.zip.acmi": lambda _: {*combinations(hornets, 2), *combinations(flankers, 2)},
        "acmi/v1-lomac-sead-cap-19-aircraft.zip.acmi": same_group,
        "acmi/dcs-freeflight-f14.zip.acmi": lambda _: set(),
        "tracks/adsb-airways.csv.gz": lambda _: set(),
        "tracks/opensky-uk.csv": lambda _: set(),
    }
    for file, true_pairs in cases.items():
        found = analyse(DATA / file)
        true = true_pairs(found.scene.recording)
        guesses = {"skygram": timeline(found.situation, "formation", 2)}
        guesses |= {f"baseline {d / 1000} km": formation_pairs(found.scene.tracks, d) for d in BASELINES}
        counts = (
            f"{name} {len(true & set(pairs))} true, {len(set(pairs) - true)} false" for name, pairs in guesses.items()
        )
        print(f"{file}, {len(true)} pairs: {'; '.join(counts)}")


def same_group(recording):
    aircraft = sorted((t.id, t.properties.get("Group")) for t in recording.tracks if t.kind == "aircraft")
    return {(one[0], other[0]) for one, other in combinations(aircraft, 2) if one[1] and one[1] == other[1]}


def orbits():
    hold = ("2018-05-30 15:44", "2018-05-30 15:54")
    overlap("adsb-hold", ["adsb-hold.csv.gz"], [hold], within=("2018-05-30 15:34", "2018-05-30 16:04"))
    tankers = {"a": ("2023-12-10 16:59", "2023-12-11 00:00"), "b": ("2023-12-10 13:58", "2023-12-10 18:53")}
    for name, span in tankers.items():
        overlap(f"tanker-{name}", [f"tanker-{name}.kml"], [span])
    overlap("tankers merged", ["tanker-a.kml", "tanker-b.kml"], list(tankers.values()))
    thermals = ["12:20:22 12:24:14", "12:29:22 12:33:06", "12:34:50 12:37:42", "12:47:14 12:52:42", "13:01:00 13:04:52"]
    for thermal in thermals:
        span = tuple(f"2014-06-21 {time}" for time in thermal.split())
        overlap(f"thermal at {thermal[:8]}", ["glider-race.igc"], [span], within=span)
    files = ["tracks/adsb-survey.csv.gz", "tracks/adsb-airways.csv.gz", "acmi/jsbsim-loiter.zip.acmi"]
    for file in [*files, "acmi/dcs-aa-trainer-tankers.zip.acmi", "acmi/dcs-4v4-hornet-su27.zip.acmi"]:
        situation = analyse(DATA / file).situation
        spans = {ids[0]: [(round(a), round(b)) for a, b in s] for ids, s in timeline(situation, "orbit", 1).items()}
        print(f"{file}, {situation.root.begin:.0f} to {situation.root.end:.0f} s: orbits {spans}")


def overlap(title, files, spans, within=None):
    """Intersection over union for each aircraft in turn."""
    situation = analyse([DATA / "tracks" / file for file in files]).situation
    found = timeline(situation, "orbit", 1)

    def seconds(span):
        return [(datetime.fromisoformat(f"{time}Z") - situation.epoch).total_seconds() for time in span]

    ratios = []
    for track, span in zip(situation.tracks, sorted(spans), strict=True):
        low, high = seconds(within) if within else (track.begin, track.end)
        ours, true = (
            unite((max(a, low), min(b, high)) for a, b in s) for s in (found.get((track.id,), ()), [seconds(span)])
        )
        common = agreement({0: ours}, {0: true})
        ratios.append(f"{common.both / (common.found + common.true - common.both):.3f}")
    print(f"{title}: orbit IoU {', '.join(ratios)}")


def raids():
    for name in ("sneak-attack", "strike-without-feint"):
        root = analyse(DATA / f"flown/{name}.zip.acmi", "sneak_attack").situation.root
        for tactic, true in json.loads((DATA / f"flown/{name}.truth.json").read_text()).items():
            found = sorted({asset for node in root.find(tactic) for asset in node.assets})
            print(f"{name}: {tactic} {'right' if found == sorted(true) else f'WRONG: {found}'}")


def crowds():
    """A pair counts as found if it is ever in one formation."""
    for name in ("zara01", "eth"):
        found = analyse(DATA / f"crowds/{name}.csv", "crowd")
        groups = json.loads((DATA / f"crowds/{name}.truth.json").read_text())["groups"]
        true = {pair for group in groups for pair in combinations(sorted(set(group)), 2)}
        guesses = {name: timeline(found.situation, "formation", 2)}
        guesses |= {
            f"  baseline at {d} m": formation_pairs(found.scene.tracks, d, gap=2, shortest=4) for d in (1.0, 1.5)
        }
        for title, pairs in guesses.items():
            show(title, Agreement(len(pairs), len(true), len(true & set(pairs))))


def show(title, result):
    print(f"{title}: F1 {result.f1:.4f} (precision {result.precision:.4f}, recall {result.recall:.4f})")


if __name__ == "__main__":
    studies = {study.__name__: study for study in (radar, formations, orbits, raids, crowds)}
    for chosen in sys.argv[1:] or studies:
        studies[chosen]()
