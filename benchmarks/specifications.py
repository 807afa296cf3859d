"""Accuracy and CPU time of specification inference.

    python benchmarks/specifications.py [--tasks 20]

SKYGRAM_DATA names the folder whose `specifications/` holds Shah et al.'s demonstrations. The ten-step tasks are drawn
here: 6 threats of which 4 matter, 10 steps of which 8 are required, chains of 4 and 3, and 5% of 80 labels wrong.
"""

import argparse
import json
import os
import time
from itertools import combinations
from pathlib import Path

import numpy as np

from skygram.learning import learn_spec
from skygram.plugins.learning.specification.posterior import Formula

AUTHORS = {"likelihood": "complexity", "inclusion": 0.2}
CASES = (("chain", 10), ("partial-order", 10), ("partial-order", 50), ("labelled", 100))


def infer(document, **settings):
    start = time.process_time()
    posterior = learn_spec(document, settings=settings).objectives["acceptable"]
    return posterior, time.process_time() - start


def total_variation(first, second):
    known = {row.tobytes(): p for row, p in zip(first.included, first.probability, strict=True)}
    return 1 - sum(
        min(known.get(row.tobytes(), 0), p) for row, p in zip(second.included, second.probability, strict=True)
    )


def demonstrations(folder):
    print("file, traces: similarity, CPU seconds | authors' model | sampler's total variation by prior")
    for name, count in (("partial-order", 3), ("chain", 5), ("partial-order", 5), *CASES):
        document = json.loads((folder / f"{name}.json").read_text())
        document["traces"] = document["traces"][:count]
        truth = Formula(**json.loads((folder / f"{name}.truth.json").read_text()))
        posterior, seconds = infer(document)
        distances = " ".join(
            f"{total_variation(infer(document, prior=prior)[0], infer(document, prior=prior, method='sample')[0]):.4f}"
            for prior in ("chain", "chains", "forest")
        )
        authors = infer(document, **AUTHORS)[0].similarity(truth)
        print(f"{name}, {count}: {posterior.similarity(truth):.3f}, {seconds:.3f} s | {authors:.3f} | {distances}")


def ten_step_task(rng):
    steps = [f"W{index}" for index in rng.permutation(10)]
    threats = [f"T{index}" for index in rng.permutation(6)]
    chains = steps[:4], steps[4:7]
    order = tuple(pair for chain in chains for pair in combinations(chain, 2))
    truth = Formula(never=tuple(threats[:4]), eventually=tuple(steps[:8]), order=order)
    traces = [execution(truth, chains, steps[8:] + threats[4:], rng) for _ in range(80)]
    for index in rng.choice(80, 4, replace=False):
        traces[index]["acceptable"] ^= True
    return {"never": sorted(threats), "eventually": sorted(steps), "traces": traces}, truth


def execution(truth, chains, irrelevant, rng):
    """Each irrelevant candidate happens half the time. Two executions in five get one fault."""
    times = {name: rng.random() for name in [*truth.eventually, *(n for n in irrelevant if rng.random() < 0.5)]}
    for chain in chains:
        times.update(zip(chain, sorted(times[step] for step in chain), strict=True))
    fault = rng.choice(["never", "eventually", "order"]) if rng.random() < 0.4 else None
    if fault == "never":
        times[truth.never[rng.integers(len(truth.never))]] = rng.random()
    elif fault == "eventually":
        del times[rng.choice(truth.eventually)]
    elif fault == "order":
        earlier, later = truth.order[rng.integers(len(truth.order))]
        times[earlier], times[later] = times[later], times[earlier]
    return {"acceptable": fault is None, "runs": [[1, []], *([1, [name]] for name in sorted(times, key=times.get))]}


def ten_steps(tasks):
    print(f"{tasks} ten-step tasks: mean and least similarity, median and most CPU seconds")
    for name, settings in {"default": {}, "mislabel=0.0001": {"mislabel": 1e-4}, "authors": AUTHORS}.items():
        similarity, seconds = [], []
        for seed in range(100, 100 + tasks):
            document, truth = ten_step_task(np.random.default_rng(seed))
            posterior, spent = infer(document, **settings)
            similarity.append(posterior.similarity(truth))
            seconds.append(spent)
        print(f"{name}: {np.mean(similarity):.3f}, {min(similarity):.3f}, {np.median(seconds):.1f}, {max(seconds):.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tasks", type=int, default=20)
    arguments = parser.parse_args()
    if folder := os.environ.get("SKYGRAM_DATA"):
        demonstrations(Path(folder) / "specifications")
    ten_steps(arguments.tasks)
