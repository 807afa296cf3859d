"""A first look at skygram: simulate, recognise, draw and debrief, into one folder."""

from collections.abc import Callable
from pathlib import Path

from skygram.debriefing import debrief
from skygram.outline import outline
from skygram.page import write_page
from skygram.parsing import analyse
from skygram.plots import plot
from skygram.simulation import simulate

SEED = 1


def demo(folder: str | Path = "skygram-demo", say: Callable[[str], object] = print) -> Path:
    """Write the demo's files into `folder`, `say` what happens on the way, and give the path of the debrief page."""
    _sneak_attack(Path(folder), say)
    return _offensive_counter_air(Path(folder), say).resolve()


def _sneak_attack(folder: Path, say: Callable[[str], object]) -> None:
    recording = folder / "sneak_attack.zip.acmi"
    say("== 1. Fly the grammar `sneak_attack`\n")
    run = simulate("sneak_attack", seed=SEED)
    run.write(recording)
    say(run.summary())

    say(f"\n== 2. Recognise it with the same grammar, from the tracks in {recording} alone\n")
    analysis = analyse(recording, run.grammar)
    say(outline(analysis.situation))

    say("\n== 3. Draw it\n")
    for view, picture in plot(analysis.situation, analysis.scene.recording).items():
        picture.save(path := folder / f"sneak_attack.{view}.svg")
        say(str(path))


def _offensive_counter_air(folder: Path, say: Callable[[str], object]) -> Path:
    recording, plan, page = folder / "oca.zip.acmi", folder / "oca.plan.toml", folder / "oca.html"
    say("\n== 4. Fly an offensive counter-air mission in which the escort mistakes a call, and debrief it\n")
    run = simulate("oca", seed=SEED, settings={"variant": "B"}, require=["fumble=broken"])
    run.write(recording, plan=plan)
    result = debrief(recording, plan=plan)
    say(result.scorecard())
    write_page(result, page)
    return page
