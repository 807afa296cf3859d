import json

import numpy as np
import pytest
from attrs import evolve

from skygram import InputError
from skygram.engine.learners import Candidates, Example, Lesson
from skygram.learning import Validation, learn, read_model, write_model

pytest.importorskip("jax")
pytest.importorskip("equinox")
pytest.importorskip("optax")

SMALL = {"hidden": 6, "steps": 16, "epochs": 120}


def lesson_of(seed, count):
    """The strikers' activity tells the phase, and one brief event tells the verdict."""
    rng = np.random.default_rng(seed)
    examples = []
    for index in range(count):
        end, turn = rng.integers(200, 300), rng.integers(60, 160)
        time = np.arange(end + 1.0)
        lost = bool(index % 2)
        activities = {"strike.ingress": 1.0 * (time < turn), "strike.egress": 1.0 * (time >= turn)}
        phases = (("push", 0.0, float(turn)), ("egress", float(turn), float(end)))
        examples.append(
            Example(str(index), time, {"lost": lost & (time > turn)}, activities, phases, {"safe": not lost})
        )
    return Lesson(examples, Candidates(never=("lost",)))


@pytest.fixture(scope="module")
def coupled():
    return learn("bilstm-coupled", lesson_of(0, 8), settings=SMALL)


def test_a_coupled_network_learns_phases_and_objectives(coupled):
    unseen = Validation.of(coupled, lesson_of(1, 6))
    assert np.mean(unseen.phases) > 0.95
    assert unseen.objectives == {"safe": 1.0}


def test_a_network_for_objectives_says_nothing_of_phases():
    unseen = Validation.of(learn("lstm-objectives", lesson_of(0, 8), settings=SMALL), lesson_of(1, 6))
    assert (unseen.phases, unseen.objectives) == ([], {"safe": 1.0})


def test_a_forward_network_for_phases_cannot_see_the_future():
    learned = learn("lstm-phases", lesson_of(0, 8), settings=SMALL)
    example = lesson_of(1, 1).examples[0]
    scrambled = {name: np.where(example.time > 190, 1 - values, values) for name, values in example.activities.items()}
    said, other = learned.predict(example), learned.predict(evolve(example, activities=scrambled))
    assert said.success == {}
    assert said.phases[0] == other.phases[0]


def test_a_saved_network_is_json_and_predicts_the_same(coupled, tmp_path):
    write_model(coupled, tmp_path / "model.json")
    assert json.loads((tmp_path / "model.json").read_text())["format"] == "skygram.model/1"
    example = lesson_of(1, 1).examples[0]
    assert read_model(tmp_path / "model.json").predict(example) == coupled.predict(example)


def test_a_longer_mission_is_read_to_its_end(coupled):
    example = lesson_of(1, 1).examples[0]
    assert coupled.predict(evolve(example, time=example.time * 2)).phases[-1][2] == example.time[-1] * 2


@pytest.mark.parametrize("change", [{"hidden": 7}, {"weights": {}}, {"learner": "lstm-coupled"}, {"encoding": 1}])
def test_a_damaged_network_is_refused(coupled, tmp_path, change):
    (tmp_path / "model.json").write_text(json.dumps(coupled.to_json() | change))
    with pytest.raises(InputError, match=r"model\.json: this model is damaged"):
        read_model(tmp_path / "model.json")


def test_a_mission_without_the_networks_roles_is_refused(coupled):
    with pytest.raises(InputError, match="none of the roles"):
        coupled.predict(evolve(lesson_of(1, 1).examples[0], activities={}))
