"""Each combinator of the prelude is needed by some library mission, both to fly it and to recognise it."""

import re
from importlib.resources import files

import pytest

from skygram.engine.errors import InputError
from skygram.grammars import load_grammar
from skygram.parsing import parse
from skygram.simulation import simulate

LIBRARY = files("skygram.library")
PRELUDE = (LIBRARY / "prelude.sky").read_text()
SEEDS = range(12)


def re_attacks(situation):
    return bool(situation.root.find("re_attack"))


def escorts(situation):
    return bool(situation.root.find("escort_strike"))


def weaves_again(situation):
    """One weave crosses the road twice."""
    return len(situation.root.find("cross_road")) > 2


# Without one of these the mission cannot be derived at all.
ESSENTIAL = {"sequence >F": "csar", "sequence <F": "sneak_attack", "set F": "interdiction", "set &": "dca"}
# Without one of these the mission loses whatever the combinator added to it.
MODIFYING = {
    "sequence >M": ("interdiction", weaves_again),
    "sequence <M": ("cas", re_attacks),
    "set M": ("strategic_attack", escorts),
}


def copy_of(mission, folder, without=None):
    """The library's file, beside a prelude that lacks one combinator."""
    prelude = re.sub(rf"(?m)^combinator {without} .*$", "", PRELUDE) if without else PRELUDE
    (folder / "prelude.sky").write_text(prelude)
    path = folder / f"{mission}.sky"
    path.write_text((LIBRARY / path.name).read_text())
    return path


def test_every_combinator_of_the_prelude_is_tried():
    assert set(re.findall(r"(?m)^combinator (\w+ \S+)", PRELUDE)) == {*ESSENTIAL, *MODIFYING}


@pytest.mark.parametrize("combinator", ESSENTIAL)
def test_a_mission_is_neither_flown_nor_parsed_without(combinator, tmp_path):
    mission = ESSENTIAL[combinator]
    whole = load_grammar(copy_of(mission, tmp_path))
    recording = simulate(mission, whole).recording
    assert parse(recording, whole).trees[0].mission == mission

    reduced = copy_of(mission, tmp_path, without=combinator)
    with pytest.raises(InputError, match="combinator"):
        simulate(mission, reduced)
    with pytest.raises(InputError, match="combinator"):
        parse(recording, reduced)


@pytest.mark.parametrize("combinator", MODIFYING)
def test_a_modifier_is_neither_flown_nor_parsed_without(combinator, tmp_path):
    mission, modified = MODIFYING[combinator]
    whole = load_grammar(copy_of(mission, tmp_path))
    run = next(run for seed in SEEDS if modified((run := simulate(mission, whole, seed=seed)).truth))
    assert modified(parse(run.recording, whole))

    reduced = load_grammar(copy_of(mission, tmp_path, without=combinator))
    assert not any(modified(simulate(mission, reduced, seed=seed).truth) for seed in SEEDS)
    assert not modified(parse(run.recording, reduced))


def test_a_users_composition_gives_a_new_derivation_in_both_directions(tmp_path):
    """`jink` and `run` combine only by composition, so without it the team can fly nothing but `dawdle`."""
    text = """
    import air
    category Start, Middle, Finish
    tactic jink : Start/Middle { turn(turned: 70 deg) then straight(duration: 50 s) then turn(turned: 140 deg) }
    tactic run : Middle/Finish { climb(climb: 6000 ft) then accelerate(final_speed: 620 kt) }
    tactic dawdle : Start/Finish { weight 0.01  straight(duration: 5 min) }
    mission drill { team pair : 2 fighter flies Start/Finish }
    """
    (tmp_path / "plain.sky").write_text(text)
    (tmp_path / "composed.sky").write_text(text + "combinator sequence >B { X/Y, Y/Z => X/Z }")
    plain, composed = load_grammar(tmp_path / "plain.sky"), load_grammar(tmp_path / "composed.sky")
    assert not any(simulate("drill", plain, seed=seed).truth.root.find("jink") for seed in SEEDS)
    run = simulate("drill", composed)
    for situation in (run.truth, parse(run.recording, composed)):
        (team,) = situation.root.find("team")
        assert ([stage.name for stage in team.children], team.derivation.combinator) == (["jink", "run"], ">B")
    assert not parse(run.recording, plain).root.find("jink")
