"""Time the temporal logic beside rtamt's offline monitor, on the same formulas and traces.

    python benchmarks/temporal.py [--peer PYTHON] [--steps 100000]

PYTHON, or else SKYGRAM_RTAMT, is an interpreter that has `rtamt`. Both sides are timed from two numeric signals to
the verdict at every step, in CPU time, and the verdicts are compared wherever a bound stays inside the trace.
"""

import argparse
import json
import os
import subprocess
import time

import numpy as np

from skygram.engine.temporal import TRUE, always, eventually, following, negation, once, truths, until

FORMULAS = {
    "always(a > 0.5)": lambda a, b: always(a),
    "eventually[0:60](b > 0.5)": lambda a, b: eventually(b, 0, 60),
    "(a > 0.5) until (b > 0.5)": lambda a, b: until(a, b),
    "(a > 0.5) until[2:20] (b > 0.5)": lambda a, b: until(a, b, 2, 20),
    "(once[0:30](b > 0.5)) and (next(a > 0.5))": lambda a, b: np.minimum(once(b, 0, 30), following(a)),
    "always((b > 0.5) implies (eventually[0:180](a > 0.5)))": lambda a, b: always(
        np.maximum(negation(b), eventually(a, 0, 180))
    ),
}
MARGIN = 200

RTAMT = """
import json, sys, time, rtamt
formula, data = json.load(sys.stdin)
specification = rtamt.StlDiscreteTimeOfflineSpecification()
for name in "ab":
    specification.declare_var(name, "float")
specification.spec = formula
specification.parse()
start = time.process_time()
result = specification.evaluate(data)
print(json.dumps([time.process_time() - start, [value > 0 for _, value in result]]))
"""


def ours(formula, a, b, repeats=50):
    start = time.process_time()
    for _ in range(repeats):
        verdicts = formula(truths(a > 0.5), truths(b > 0.5)) == TRUE
    return (time.process_time() - start) / repeats, verdicts


def theirs(python, text, a, b):
    data = {"time": list(range(len(a))), "a": a.tolist(), "b": b.tolist()}
    run = subprocess.run(
        [python, "-c", RTAMT], input=json.dumps([text, data]), stdout=subprocess.PIPE, text=True, check=True
    )
    return json.loads(run.stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", default=os.environ.get("SKYGRAM_RTAMT"))
    parser.add_argument("--steps", type=int, default=100_000)
    options = parser.parse_args()
    chance = np.random.default_rng(0).random((2, options.steps))
    a, b = (chance[0] < 0.95).astype(float), (chance[1] < 0.02).astype(float)
    for text, formula in FORMULAS.items():
        seconds, verdicts = ours(formula, a, b)
        line = f"{text:56} {options.steps / seconds / 1e6:7.0f} M steps/s"
        if options.peer:
            peer_seconds, peer_verdicts = theirs(options.peer, text, a, b)
            same = np.array_equal(verdicts[:-MARGIN], peer_verdicts[:-MARGIN])
            line += f"   rtamt {options.steps / peer_seconds / 1e6:5.2f}   x{peer_seconds / seconds:,.0f}"
            line += "   same verdicts" if same else "   VERDICTS DIFFER"
        print(line)


if __name__ == "__main__":
    main()
