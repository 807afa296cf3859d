"""The library obeys the laws, and each law catches a fault that is planted for it."""

import numpy as np
import pytest

from skygram.authoring import list_library, new_grammar
from skygram.engine.api import ANGLE, NUMBER, Function, Kinematic, hookimpl
from skygram.plugins.kinematics.fitting import misfit_straight
from skygram.plugins.kinematics.flying import fly_straight
from skygram.testing import LAWS, Suite

FLOWN = ["air", "cas", "crowd", "csar", "dca", "interdiction", "oca", "sneak_attack", "strategic_attack"]
PARTS = ["airframes", "objectives", "oca_review", "prelude", "review", "sensing", "simulator", "tactics"]

HOOK = "straight(duration: 2 min) then turn(net_turn: 170 deg) then straight(duration: 2 min)"
SOUND = f"tactic hook {{ {HOOK} }}  mission m {{ team t : 1 fighter flies hook {{ heading: 0 deg }} %s }}"
SOLO = "mission m { team t : 1 fighter flies %s }"
ENDLESS = "tactic a { a then turn or turn weight 1e-9  require duration > 0 s }"
TWINS = f"tactic a {{ {HOOK} }}  tactic b {{ {HOOK} }}"
COSTLY = "parameter beam = 0.1  tactic slow { straight  where duration ~ 1 min .. 1 h against 1 s .. 9 min }"
PLANTED = [
    ("terminates", "longest_mission", "parameter longest_mission = 1 h " + SOLO % "straight(duration: 2 h)"),
    ("terminates", "nests", ENDLESS + SOLO % "a"),
    ("flyable", "past `", SOLO % "straight then lurch"),
    ("flyable", "no flight", SOLO % "straight { require peak_speed > 900 kt }"),
    ("parses_back", "no mission at all", SOLO % "plain"),
    ("parses_back", "b 0%", TWINS + SOLO % "a weight 2 or b"),
    ("no_search_error", "tree that was flown", COSTLY + SOLO % "slow then slow"),
    ("unchanged_by_rotation", "turned by", SOUND % "require abs(t.hook.first_heading) < 5 deg"),
    ("unchanged_by_time_shift", "delayed by", SOUND % "require t.hook.begin < 10 min"),
    ("unchanged_by_renaming", "other ids", SOUND % "require t.hook.id_length < 7"),
]


def fly_lurch(brief):
    return fly_straight(brief._replace(state=brief.state._replace(heading=brief.state.heading + 1)))


def first_heading(spans):
    return spans.tracks.heading[spans.first]


def id_length(spans):
    return np.array([len(mover.ids[0]) for mover in spans.tracks.movers], float)[spans.tracks.owner[spans.first]]


class Faults:
    @hookimpl
    def register_kinematics(self, register):
        register(Kinematic("lurch", misfit_straight, fly_lurch))

    @hookimpl
    def register_functions(self, register):
        register(Function("first_heading", "feature", first_heading, ANGLE))
        register(Function("id_length", "feature", id_length, NUMBER, contextual=True))


def outcomes(text, folder, examples, only=()):
    (folder / "g.sky").write_text(f"import air\n{text}")
    return list(Suite(folder / "g.sky", examples=examples, patience=0, plugins=[Faults()]).run(only=only))


def test_each_file_of_the_library_is_tested_or_is_a_part_of_one_that_is():
    assert {entry.name for entry in list_library()} <= {*FLOWN, *PARTS}


@pytest.mark.parametrize("grammar", FLOWN)
def test_a_library_grammar_obeys_the_laws(grammar):
    assert [
        str(outcome) for outcome in Suite(grammar, examples=3, patience=0).run() if outcome.status != "passed"
    ] == []


def test_the_template_of_a_new_grammar_obeys_the_laws(tmp_path):
    assert {outcome.status for outcome in Suite(new_grammar(tmp_path / "raid.sky"), examples=2).run()} == {"passed"}


def test_the_grammar_in_which_faults_are_planted_is_sound(tmp_path):
    assert [outcome.status for outcome in outcomes(SOUND % "", tmp_path, 3)] == ["passed"] * len(LAWS)


def test_a_fault_is_planted_for_each_law():
    assert {law for law, _, _ in PLANTED} == set(LAWS)


@pytest.mark.parametrize(("law", "words", "text"), PLANTED, ids=[f"{law}-{words}" for law, words, _ in PLANTED])
def test_a_law_catches_its_fault(tmp_path, law, words, text):
    (outcome,) = outcomes(text, tmp_path, 12, [law])
    assert outcome.status == "failed"
    assert words in outcome.detail
