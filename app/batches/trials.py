"""One run of a study: simulate, sense, parse and score."""

from pathlib import Path

from attrs import frozen

from skygram.batches.recipes import Recipe
from skygram.debriefing import debrief
from skygram.engine.situation import Situation
from skygram.folders import PLAN, TRUTH
from skygram.grammars import Grammar
from skygram.measures import compare
from skygram.moments import until
from skygram.parsing import parse
from skygram.simulation import Simulation, simulate
from skygram.workers import Row

TRUE, SCORED = "true_", "scored_"
"""The columns of a verdict: from the generator's log, and from the debrief of what the sensor saw."""


@frozen
class Trial:
    mission: str
    flown: Recipe
    heard: Recipe
    """The grammar that recognises it: the same, with any rivals."""
    sensor: str
    seed: int
    looks: int
    keep: Path | None
    """The folder and name under which to keep the recording, its truth and its plan."""

    def __call__(self) -> Row:
        run = simulate(self.mission, self.flown.load(), seed=self.seed, sensor=self.sensor)
        if self.keep:
            run.write(f"{self.keep}.zip.acmi", truth=f"{self.keep}{TRUTH}", plan=f"{self.keep}{PLAN}")
        scored = debrief(run.recording, run.grammar, plan=run.plan)
        return {
            "duration": run.log.end,
            **{TRUE + name: verdict for name, verdict in run.log.verdicts.items()},
            **{SCORED + name: found.verdict for name, found in {**scored.objectives, **scored.contracts}.items()},
            **(self._recognition(run, self.heard.load()) if self.looks else {}),
        }

    def _recognition(self, run: Simulation, grammar: Grammar) -> Row:
        """With no plan. It is recognised from the first look after which every look names the mission."""
        recording = run.recording
        whole = parse(recording, grammar, trees=1)
        since = None
        for look in range(self.looks, 0, -1):
            time = recording.begin + (recording.end - recording.begin) * look / self.looks
            if not self._names_it(whole if look == self.looks else parse(until(recording, time), grammar, trees=1)):
                break
            since = look / self.looks
        measures = compare(whole, run.truth)
        return {
            "recognised": since is not None,
            "recognised_from": since,
            "node_f1": measures.nodes.f1,
            "formation_f1": measures.formations.f1,
            "orbit_f1": measures.orbits.f1,
        }

    def _names_it(self, situation: Situation) -> bool:
        return situation.trees[0].mission == self.mission
