"""Simulate sorties from known figures, fit a grammar that guesses them wrongly, and print what is recovered.

python benchmarks/fitting.py [SORTIES] [SENSOR]
"""

import sys
import tempfile
import time
from pathlib import Path

from skygram.fitting import Example, fit
from skygram.grammars import load_grammar
from skygram.simulation import simulate

GRAMMAR = """
import tactics

parameter dive = {dive}

tactic run_in {{ advance(to: target, stop: 20 nm) {{ where altitude ~ {altitude} }} }}
tactic pop_up {{ climb(climb: {climb}) }}
tactic let_down {{ climb(climb: dive) }}
tactic jink {{ turn(turned: {turned}) then straight(duration: {duration}) }}

tactic bombing_run {{
  run_in
  then (pop_up weight {weight} or let_down)
  then strike(at: target, store: smart_bomb)
  then chance {chance} {{ jink }}
}}

mission raid {{
  place home
  place target = offset(home, range: 50 nm .. 60 nm) found by impacts radius 3 nm
  team strikers : 2 strike_fighter with 2 smart_bomb flies bombing_run then go_home(to: home) {{
    start: home  facing: target
  }}
  team dump : 1 depot {{ side: red  start: target }}
}}
"""
TRUE = {
    "dive": "-7000 ft .. -5000 ft",
    "altitude": "normal(14000 ft, 1000 ft)",
    "climb": "normal(6000 ft, 500 ft)",
    "turned": "normal(70 deg, 8 deg)",
    "duration": "lognormal(45 s, 1.2)",
    "weight": "3",
    "chance": "80 %",
}
GUESS = {
    "dive": "-8000 ft .. -2000 ft",
    "altitude": "normal(18000 ft, 4000 ft)",
    "climb": "normal(4000 ft, 2000 ft)",
    "turned": "normal(90 deg, 25 deg)",
    "duration": "lognormal(30 s, 1.8)",
    "weight": "1",
    "chance": "50 %",
}


def main(sorties: int = 60, sensor: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, figures in (("true", TRUE), ("guess", GUESS)):
            Path(folder, f"{name}.sky").write_text(GRAMMAR.format(**figures), encoding="utf-8")
        true, guess = (load_grammar(Path(folder, f"{name}.sky")) for name in ("true", "guess"))
    runs = [simulate("raid", true, seed=seed, sensor=sensor) for seed in range(sorties)]
    flown = {name: sum(bool(run.truth.root.find(name)) for run in runs) / sorties for name in ("pop_up", "jink")}
    print("True:", TRUE, "Shares flown:", flown, sep="\n  ")
    own = ["dive", "run_in", "pop_up", "jink", "bombing_run"]
    for examples in ([Example(run.recording, run.truth) for run in runs], [Example(run.recording) for run in runs]):
        began = time.process_time()
        print(fit(examples, guess, only=own))
        print(f"  {(time.process_time() - began) / sorties:.2f} CPU s a sortie")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 60, *sys.argv[2:3])
