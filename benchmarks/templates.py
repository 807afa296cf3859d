"""Parse simulated missions back from their tracks alone, with all seven library missions competing.

    python benchmarks/templates.py [MISSION...] [--seeds 40] [--first 0] [--sensor radar]
    SKYGRAM_DATA=FOLDER python benchmarks/templates.py --outside

Each run is written to a file and read back, with no plan. The seeds go round a mission's variants.
`--outside` names the mission, if any, that wins on recordings which the simulator did not make.
"""

import argparse
import os
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from skygram.grammars import MISSIONS, load_grammar
from skygram.measures import Agreement, compare
from skygram.parsing import parse
from skygram.simulation import simulate, variants

OUTSIDE = {
    "flown/oca-*.acmi": "oca",
    "flown/s*.acmi": "sneak_attack",
    "flown/radar.csv.gz": None,
    "tracks/opensky-uk.csv": None,
    "tracks/tanker-*.kml": None,
    "acmi/*.acmi": None,
}
UNREADABLE = "dcs-scrambled"


def round_trips(mission, library, seeds, sensor):
    """Each run, with what the parser makes of its file."""
    grammar = load_grammar(mission)
    grammars = [grammar.with_settings(settings) for settings in variants(grammar)]
    with TemporaryDirectory() as folder:
        path = Path(folder, "run.acmi")
        for seed in seeds:
            run = simulate(mission, grammars[seed % len(grammars)], seed=seed, sensor=sensor)
            run.write(path)
            yield run, parse(path, library, trees=1)


def study(mission, library, seeds, sensor):
    winners, nodes = Counter(), Agreement()
    for run, found in round_trips(mission, library, seeds, sensor):
        winners[found.trees[0].mission] += 1
        nodes += compare(found, run.truth).nodes
    right = winners.pop(mission, 0)
    mistakes = ", ".join(f"{count} as {name or 'no mission'}" for name, count in winners.most_common())
    print(f"{mission:17} {right:4} of {len(seeds):<4} {nodes.f1:.3f}  {mistakes}", flush=True)


def outside(library):
    data = Path(os.environ["SKYGRAM_DATA"])
    for pattern, expected in OUTSIDE.items():
        for path in sorted(path for path in data.glob(pattern) if not path.name.startswith(UNREADABLE)):
            found = parse(path, library, trees=1).trees[0].mission
            print(f"{path.name:45} {found or 'no mission'}{'  (wrong)' * (found != expected)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("missions", nargs="*", default=MISSIONS)
    parser.add_argument("--seeds", type=int, default=40)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--sensor")
    parser.add_argument("--outside", action="store_true")
    arguments = parser.parse_args()
    library = load_grammar(MISSIONS)
    if arguments.outside:
        outside(library)
        return
    print("mission           own template node F1")
    for mission in arguments.missions:
        study(mission, library, range(arguments.first, arguments.first + arguments.seeds), arguments.sensor)


if __name__ == "__main__":
    main()
