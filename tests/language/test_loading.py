"""Files, imports, parameters and settings."""

import os
import pickle
import subprocess
import sys

import pytest

from skygram.dsl import lalr
from skygram.engine.api import InputError, Interval, hookimpl
from skygram.grammars import load_grammar

VARIANTS = """
    parameter variant = A
    parameter reach = 10 nm
    parameter twice = 2 * reach
    parameter armed = false
    parameter words = ["one"]
    preset variant { A { } C { reach = 1 km  armed = true } }
"""


@pytest.fixture
def folder(tmp_path):
    def write(**texts):
        for name, text in texts.items():
            (tmp_path / f"{name}.sky").write_text(text, encoding="utf-8")
        return tmp_path

    return write


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, {"twice": 37040, "armed": False}),
        ({"variant": "C"}, {"twice": 2000, "armed": True}),
        ({"variant": "C", "reach": "3m", "armed": False}, {"twice": 6, "armed": False}),
        ({"reach": "1 m .. 2 m"}, {"twice": Interval(2, 4)}),
        ({"reach": 0, "words": "two"}, {"twice": 0, "words": ("two",)}),
        ({"words": ["two", "three"]}, {"words": ("two", "three")}),
    ],
)
def test_settings_win_over_presets_and_presets_over_declarations(compiled, settings, expected):
    assert expected.items() <= compiled(VARIANTS, **settings).parameters.items()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"reach": 12}, "Give each number a unit"),
        ({"reach": "12 s"}, "expected a length"),
        ({"reach": "12 miles"}, "The units are"),
        ({"reach": ""}, "cannot set 'reach'"),
        ({"reach": float("nan")}, "cannot set 'reach'"),
        ({"armed": "yes"}, "expected a condition"),
        ({"raech": "1 m"}, "Did you mean 'reach'?"),
        ({"variant": "B"}, "Known: A, C"),
    ],
)
def test_a_bad_setting_is_named(errors, settings, words):
    assert any(words in str(error) for error in errors(VARIANTS, **settings))


def test_imports_resolve_beside_the_file_then_in_plugins_then_in_the_library(folder):
    root = folder(
        main='import sensing  import shipped  import "other.sky"  import airframes  parameter redeclared = 2',
        sensing="parameter beside = 1  parameter redeclared = 1  parameter follows = redeclared",
        other="parameter quoted = 1",
    )
    (root / "kit").mkdir()
    (root / "kit" / "shipped.sky").write_text("parameter shipped = 1")

    class Kit:
        @hookimpl
        def register_grammars(self, register):
            register(root / "kit" / "shipped.sky")

    tables = load_grammar(root / "main.sky", plugins=[Kit()]).tables
    assert {"beside": 1, "quoted": 1, "shipped": 1, "follows": 2}.items() <= tables.parameters.items()
    assert "fighter" in tables.types


def test_a_file_can_extend_the_library_grammar_of_its_own_name(folder):
    tables = load_grammar(folder(air="import air  tactic transit : Activity { straight }") / "air.sky").tables
    assert tables.activity_names.count("transit") == 1
    assert [tables.kinematic_of.get(n) for n in tables.below(tables.tactics["transit"])] == [None, "straight"]


def test_an_import_cycle_is_named(folder):
    with pytest.raises(InputError, match=r"two\.sky:1:8: imports form a cycle: one\.sky -> two\.sky -> one\.sky"):
        load_grammar(folder(one="import two", two="import one") / "one.sky")


def test_grammars_that_are_loaded_together_keep_their_own_names(folder, chances):
    text = """category Run  parameter n = {0}  type jet {{ }}  tactic run : Run {{ repeat n {{ {1} }} }}
              mission {1}s {{ team x : 1 jet flies Run }}"""
    root = folder(one=text.format(1, "turn"), two=text.format(2, "climb"))
    tables = load_grammar([root / "one.sky", root / "two.sky"]).tables
    assert chances(tables, tables.missions["turns"].symbol) == {"turn": 1}
    assert chances(tables, tables.missions["climbs"].symbol) == {"climb climb": 1}


PLAIN_FILE = 'parameter h = 20 ft\ntactic café {\n  task "wait"\n  turn(altitude: h) then climb  # a remark\n}\n'


@pytest.mark.parametrize(
    "respelt",
    [
        "\ufeff" + PLAIN_FILE,
        PLAIN_FILE.replace("\n", "\r\n"),
        PLAIN_FILE.replace("\n", "\r"),
        PLAIN_FILE.replace("  ", "\t").replace("20 ft", "20\u00a0ft"),
        PLAIN_FILE.replace("20 ft", "20ft;").replace("turn(", "turn (").replace(" then", "\n\nthen").strip(),
        PLAIN_FILE.replace("é", "e\u0301"),
    ],
)
def test_respelling_a_file_does_not_change_its_digest(folder, respelt):
    root = folder(plain=PLAIN_FILE, changed=PLAIN_FILE.replace("20", "21"))
    (root / "respelt.sky").write_bytes(respelt.encode())
    plain, same, changed = (
        load_grammar(root / f"{name}.sky").tables.digest for name in ("plain", "respelt", "changed")
    )
    assert plain == same != changed


@pytest.mark.parametrize(
    ("content", "words"), [(PLAIN_FILE.encode("utf-16"), "Save it as UTF-8"), (b" " * 1_000_001, "at most 1,000,000")]
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, content, words):
    (tmp_path / "g.sky").write_bytes(content)
    with pytest.raises(InputError, match=words):
        load_grammar(tmp_path / "g.sky")


def test_the_digest_is_the_same_in_another_process():
    code = "from skygram.grammars import load_grammar; print(load_grammar('sneak_attack').tables.digest)"
    other = subprocess.check_output([sys.executable, "-c", code], text=True, env={**os.environ, "PYTHONHASHSEED": "7"})
    assert other.strip() == load_grammar("sneak_attack").tables.digest


def test_tables_and_errors_can_pass_between_processes(compiled):
    tables = load_grammar("sneak_attack").tables
    assert pickle.loads(pickle.dumps(tables)).symbols == tables.symbols
    with pytest.raises(InputError) as failure:
        compiled("tactic t { x then y }")
    assert str(pickle.loads(pickle.dumps(failure.value))) == str(failure.value)


def test_the_shipped_parser_tables_are_those_of_the_syntax():
    assert lalr.shipped()["stamp"]["syntax"] == lalr.stamp()["syntax"], "see the top of sky.lark"


def test_another_version_of_lark_builds_its_own_tables(monkeypatch):
    text = "tactic t(x: 1 m) : A/B { a then b+ where x.y < 2 }"
    usual = lalr.parser().parse(text, start="file")
    monkeypatch.setattr("lark.__version__", "0")
    assert repr(lalr.parser.__wrapped__().parse(text, start="file")) == repr(usual)


def test_a_grammar_lists_its_presets_and_can_be_set_again(folder):
    grammar = load_grammar(folder(main=VARIANTS) / "main.sky", settings={"reach": "1 m"})
    assert grammar.presets == {"variant": ("A", "C")}
    assert {"twice": 2, "armed": True}.items() <= grammar.with_settings({"variant": "C"}).tables.parameters.items()


def test_all_the_library_missions_can_compete():
    names = ["sneak_attack", "oca", "cas", "dca", "interdiction", "strategic_attack", "csar"]
    assert list(load_grammar(names).tables.missions) == names
