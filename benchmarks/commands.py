"""Time each command and its API call, on a small and a large input, in CPU seconds.

    python benchmarks/commands.py

The small input is a simulated sneak attack and the large one an OCA mission. A command is timed from start to exit,
and an API call warm, in this process. Each figure is the least of three.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import skygram
from skygram.learning.tables import reproduce
from skygram.plots.files import plot_files


def command(*arguments, program=("-m", "skygram"), repeats=3):
    def once():
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, *program, *map(str, arguments)], capture_output=True, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return min(once() for _ in range(repeats))


def call(work):
    def once():
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(3))


def jobs(mission, tactic, aircraft):
    """For each command, its arguments and the same work through the API."""
    file, plan, truth = f"{mission}.acmi", f"{mission}.plan.toml", f"{mission}.truth.json"
    skygram.simulate(mission, seed=3).write(file, truth=truth, plan=plan)
    yield f"check {mission}", lambda: skygram.check(mission)
    yield f"simulate {mission} -o out.acmi", lambda: skygram.simulate(mission).write("out.acmi")
    yield f"info {file}", lambda: skygram.info(file)
    yield f"convert {file} -o out.parquet", lambda: skygram.convert(file, "out.parquet")
    yield f"parse {file}", lambda: skygram.parse(file)
    yield f"parse {file} --grammar {mission}", lambda: skygram.parse(file, mission)
    yield f"freeze {file} --at 900", lambda: skygram.freeze(skygram.parse(file), 900)
    yield f"predict {file} --at 900", lambda: skygram.predict(file, at=900)
    yield (
        f"explain {file} --grammar {mission} --tactic {tactic} --aircraft {aircraft}",
        lambda: skygram.explain(file, tactic, [aircraft], mission),
    )
    yield f"compare {truth} {truth}", lambda: skygram.compare(truth, truth)
    yield f"plan {file} --grammar {mission}", lambda: skygram.draft_plan(file, mission)
    yield (
        f"debrief {file} --plan {plan} -o out.html",
        lambda: skygram.write_page(skygram.debrief(file, plan=plan), "out.html"),
    )
    yield f"plot {file} -o plots", lambda: plot_files([Path(file)], Path("plots"))
    yield f"fit {file} --grammar {mission} -o fitted.sky", lambda: skygram.fit([file], mission)


def main():
    numpy = command(program=("-c", "import numpy"), repeats=7)
    print(f"import numpy: {numpy:.3f}")
    for arguments in (["--help"], ["check", "air"], ["check", "oca"]):
        seconds = command(*arguments, repeats=7)
        print(f"{' '.join(arguments)}: {seconds:.3f}, {seconds / numpy:.1f} times that")
    print(f"{'':18}{'small':^16}{'large':^16}\n{'':18}" + f"{'command':>8}{'API':>8}" * 2)
    for pair in zip(jobs("sneak_attack", "feint", "VIPER*"), jobs("oca", "ingress", "THUD*"), strict=True):
        words = pair[0][0].split()
        title = "parse --grammar" if words[0] == "parse" and "--grammar" in words else words[0]
        print(f"{title:18}" + "".join(f"{command(*line.split()):8.2f}{call(work):8.2f}" for line, work in pair))
    reproduce(networks=False, keep=Path("sorties"))
    print(f"{'learn spec':18}{'':16}{command('learn', 'spec', 'sorties', repeats=1):8.2f}  (24 OCA sorties)")
    print(f"{'demo':18}{'':16}{command('demo'):8.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
