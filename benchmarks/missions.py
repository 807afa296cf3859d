"""Fly each mission for many seeds, and count failures, breaches of limits and verdicts.

python benchmarks/missions.py [MISSION...] [--seeds 200]

The seeds go round a mission's variants.
"""

import argparse
from collections import Counter, defaultdict

from skygram.engine.errors import InputError
from skygram.grammars import MISSIONS, load_grammar
from skygram.simulation import simulate, variants


def study(mission, seeds):
    """Print what happened, and give the number of faults."""
    grammar = load_grammar(mission)
    grammars = [grammar.with_settings(settings) for settings in variants(grammar)]
    faults, verdicts, drawn, effective = 0, defaultdict(Counter), 0, 0.0
    for seed in range(seeds):
        chosen = grammars[seed % len(grammars)]
        try:
            run = simulate(mission, chosen, seed=seed)
            complaints = run.breaches()
        except InputError as error:
            complaints = [error.message]
        else:
            drawn, effective = drawn + run.log.candidates, effective + run.log.effective_sample_size
            for name, verdict in run.log.verdicts.items():
                verdicts[name][verdict] += 1
        faults += bool(complaints)
        for complaint in complaints[:2]:
            print(f"  seed {seed} {dict(chosen.settings)}: {complaint}")
    print(f"{mission}: {faults} of {seeds} runs at fault; effective sample size {effective / max(drawn, 1):.0%}")
    for name, counts in verdicts.items():
        print(f"  {name}: " + ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items())))
    return faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("missions", nargs="*", default=MISSIONS)
    parser.add_argument("--seeds", type=int, default=200)
    arguments = parser.parse_args()
    raise SystemExit(any([study(mission, arguments.seeds) for mission in arguments.missions]))  # noqa: C419


if __name__ == "__main__":
    main()
