import json
import shutil
import subprocess
import sys

import pytest
from attrs import evolve
from msgspec.structs import replace

from skygram.debriefing import debrief
from skygram.engine.learners import Candidates, Example, Learner, Lesson, Prediction
from skygram.labels import TacticalVerdict, write_labels
from skygram.learning import Learned, assess, cross_validate, learn_spec, read_lesson, verdict_of, write_model
from skygram.learning.missions import labels_of
from skygram.recordings import read
from skygram.simulation import simulate

TRACES = {
    "never": ["T"],
    "eventually": ["a", "b"],
    "guards": {"a": "P"},
    "traces": [{"acceptable": True, "runs": [[3, ["P"]], [1, ["a"]], [1, ["b"]]]}] * 12
    + [{"acceptable": False, "runs": [[3, ["P"]], [1, ["b"]], [1, ["a"]]]}],
}


@pytest.fixture
def traces(tmp_path):
    (tmp_path / "traces.json").write_text(json.dumps(TRACES))
    return tmp_path / "traces.json"


@pytest.fixture(scope="module")
def sorties(tmp_path_factory):
    """A good mission and one that bombs the wrong target, whose label file is named as a browser would."""
    folder = tmp_path_factory.mktemp("sorties")
    for variant, labels in (("C", "C.labels.json"), ("N", "Mission-oca.labels (1).json")):
        run = simulate("oca", settings={"variant": variant})
        run.write(folder / f"{variant}.zip.acmi", plan=folder / f"{variant}.plan.toml")
        verdict = run.log.objectives["target_destroyed"]
        tactical = {"aim": TacticalVerdict(verdict, "strike", "egress")}
        marked = labels_of(run, read(folder / f"{variant}.zip.acmi"))
        write_labels(replace(marked, tactical_objectives=tactical), folder / labels)
    return folder


@pytest.fixture(scope="module")
def lesson(sorties):
    found = read_lesson([sorties, sorties / "N.zip.acmi"])
    return evolve(found, candidates=Candidates(("striker_down",), ("weapon_release", "target_hit")))


@pytest.fixture(scope="module")
def astray(sorties):
    return debrief(sorties / "N.zip.acmi", plan=sorties / "N.plan.toml")


def test_spec_writes_the_posterior_best_first(cli, traces, tmp_path):
    result = cli("learn", "spec", traces, "--json", tmp_path / "out.json")
    formulas = json.loads((tmp_path / "out.json").read_text())["formulas"]
    probabilities = [formula["probability"] for formula in formulas]
    assert (result.status, formulas[0]["order"]) == (0, [["a", "b"]])
    assert probabilities == sorted(probabilities, reverse=True)
    assert sum(probabilities[:-1]) < 0.999 <= sum(probabilities)
    assert "1.00  a before b" in result.out


def test_a_saved_posterior_scores_traces(cli, traces, tmp_path):
    cli("learn", "spec", traces, "--json", tmp_path / "out.json")
    out = cli("learn", "score", tmp_path / "out.json", traces).out
    assert "trace 1  1.000  achieved" in out
    assert "trace 13  0.000  failed  breaks 'a before b'" in out


def test_objectives_from_traces_compile_beside_their_propositions(cli, traces, tmp_path):
    facts = "".join(f"proposition {name} = airborne\n" for name in "TabP")
    (tmp_path / "facts.sky").write_text(f"import air\n{facts}")
    cli("learn", "spec", traces, "--grammar", tmp_path / "facts.sky", "-o", tmp_path / "out" / "standard.sky")
    assert "(P implies (not b until a))" in (tmp_path / "out" / "standard.sky").read_text()
    assert cli("check", tmp_path / "out" / "standard.sky").status == 0


def test_recordings_are_matched_by_name_or_by_hash(lesson):
    assert [(example.name, example.verdicts["aim"]) for example in lesson.examples] == [("C", True), ("N", False)]


def test_a_learned_grammar_replaces_the_missions_objectives_and_can_be_edited(lesson, sorties, tmp_path):
    text = learn_spec(lesson).to_sky()
    assert "# No clause was learned for valid_id" in text
    # Only the first of the two objectives loses its clause.
    line = next(line for line in text.splitlines() if "and eventually target_hit" in line)
    (tmp_path / "edited.sky").write_text(text.replace(line, "", 1))
    result = debrief(sorties / "N.zip.acmi", tmp_path / "edited.sky", plan=sorties / "N.plan.toml")
    aim = result.tactical_objectives["aim"]
    assert result.verdicts["target_destroyed"] == "achieved"
    assert (aim.verdict, aim.element, aim.phase) == ("failed", "strike", "egress")


def test_a_tactical_objective_is_read_in_its_phase_alone(lesson):
    posterior = learn_spec(lesson, objectives=["aim"]).objectives["aim"]
    good = lesson.examples[0]
    early = good.time < good.time[0] + 5
    assert posterior.success(evolve(good, propositions={**good.propositions, "striker_down": early})) > 0.99
    assert posterior.success(evolve(good, propositions={**good.propositions, "target_hit": early})) < 0.01


def test_a_debrief_scores_by_the_posterior_and_abstains(lesson, astray, tmp_path):
    write_model(learn_spec(lesson, objectives=["target_destroyed"], settings={"mislabel": 0.1}), tmp_path / "m.json")
    judged = assess(astray, [tmp_path / "m.json"])
    ((name, success, *verdicts),) = judged.tables["learned"].rows
    assert (name, verdicts) == ("target_destroyed", ["failed", "failed"])
    assert 0.01 < success < 0.5
    assert "eventually target_hit" in judged.objectives[name].evidence[-1].text
    assert assess(astray, [tmp_path / "m.json"], confidence=0.99).verdicts[name] == "unknown"


class Memory:
    """A plugin's model, which passes only the examples that it was trained on."""

    def __init__(self, names):
        self.names = names

    def predict(self, example):
        return Prediction((("egress", 0.0, 30.0),), {"attrition": float(example.name in self.names)})


def test_a_model_overrules_the_grammar_but_not_a_reviewer(astray, sorties):
    models = [Learned("memory", Memory([]))]
    judged = assess(astray, models)
    assert (judged.verdicts["attrition"], [phase.name for phase in judged.phases]) == ("failed", ["egress"])
    labels = sorties / "Mission-oca.labels (1).json"
    reviewed = assess(debrief(astray.scene.recording, plan=sorties / "N.plan.toml", labels=labels), models)
    assert (reviewed.verdicts["attrition"], len(reviewed.phases)) == ("achieved", 4)


@pytest.mark.parametrize("folds", [None, 2, 4])
def test_cross_validation_never_shows_a_learner_its_test(folds):
    learner = Learner("memory", lambda lesson, *_: Memory([e.name for e in lesson.examples]), Memory)
    phases = (("push", 0, 20), ("egress", 20, 40))
    examples = [Example(str(index), None, {}, phases=phases, verdicts={"attrition": True}) for index in range(7)]
    result = cross_validate(learner, Lesson(examples, Candidates()), folds)
    assert (result.objectives, result.phases) == ({"attrition": 0.0}, [0.25] * 7)


@pytest.mark.parametrize(
    ("success", "confidence", "verdict"),
    [
        (0.5, 0.5, "achieved"),
        (0.49, 0.5, "failed"),
        (0.85, 0.9, "unknown"),
        (0.15, 0.9, "unknown"),
        (0.05, 0.9, "failed"),
    ],
)
def test_verdicts_by_confidence(success, confidence, verdict):
    assert verdict_of(success, confidence) == verdict


def test_mistaken_files_are_named(cli, sorties, traces, tmp_path):
    def refusal(*arguments):
        result = cli("learn", *arguments)
        assert result.status == 2
        return result.err

    assert "also an input" in refusal("spec", traces, "--json", traces)
    assert "cannot be mixed" in refusal("spec", traces, sorties / "C.zip.acmi")
    assert "holds no label file" in refusal("spec", tmp_path)
    assert "not a learned model" in refusal("score", traces, traces)
    assert "Did you mean 'bilstm-coupled'" in refusal("train", "bilstm-copled", traces, "-o", tmp_path / "m.json")
    shutil.copy(sorties / "C.labels.json", tmp_path)
    assert "is not beside it" in refusal("spec", tmp_path)
    shutil.copy(sorties / "N.zip.acmi", tmp_path)
    assert "no label file for this" in refusal("spec", tmp_path / "N.zip.acmi")
    (tmp_path / "N.zip.acmi").rename(tmp_path / "C.zip.acmi")
    assert "another recording" in refusal("spec", tmp_path)


def test_the_base_install_learns_specifications_and_says_how_to_get_networks(traces, tmp_path):
    script = f"""
import sys
sys.modules["jax"] = None
from skygram.cli import main
from skygram.learning import learn_spec
print(learn_spec({str(traces)!r}))
main(["learn", "train", "lstm-objectives", {str(traces)!r}, "-o", {str(tmp_path / "m.json")!r}])
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (result.returncode, "a before b" in result.stdout) == (2, True)
    assert "pip install '.[networks]'" in result.stderr


def test_the_tables_come_with_their_baselines_and_missions(cli, monkeypatch, tmp_path):
    monkeypatch.setattr("skygram.learning.missions.VARIANTS", "CFFN")
    monkeypatch.setattr("skygram.plugins.learning.specification.sampling.DRAWS", 10)
    monkeypatch.setattr("skygram.plugins.learning.specification.sampling.GROWTH", (1,))
    result = cli("learn", "tables", "--no-networks", "--keep", tmp_path, "--json", tmp_path / "tables.json")
    phases, _, objectives = json.loads((tmp_path / "tables.json").read_text())["tables"]
    rows = {name: figures for name, *figures in objectives["rows"]}
    assert rows["commonest class"][2:] == [0.75, 0.5]
    assert rows["spec, on its training set"][2:] == [1, 1]
    assert phases["rows"][0][1] < 0.7 < 0.9 < phases["rows"][1][1]
    assert "labelled by the simulator" in result.out
    assert len(list(tmp_path.glob("*.labels.json"))) == 4


def test_validate_sets_the_baseline_beside_the_accuracy(cli, traces):
    assert "1.000 right (commonest label: 0.923)" in cli("learn", "validate", "spec", traces).out
