"""The commands for authors, and the lexer."""

from pygments.token import Error, Keyword, Text

from skygram.authoring import library_text, list_library
from skygram.dsl.highlighting import SkyLexer

PLUGIN = """
from skygram.engine.api import LENGTH, Parameter, Step, TacticPlugin, hookimpl

@hookimpl
def register_tactics(register):
    build = lambda folder, height: Step("climb", {"climb": height})
    register(TacticPlugin("hop", build, (Parameter("height", LENGTH),)))
"""


def test_check_goes_through_every_grammar_and_fails_on_errors_alone(cli, tmp_path):
    bad, odd = tmp_path / "bad.sky", tmp_path / "odd.sky"
    bad.write_text("tactic t {\n  trun\n}")
    odd.write_text("category Spare")
    result = cli("check", bad, "air")
    assert (result.status, result.out[:7]) == (2, "air: ok")
    assert result.err.startswith(f"{bad}:2:3: ")
    assert (cli("check", odd).status, cli("check", "--strict", odd).status) == (0, 2)
    assert "Did you mean 'sneak_attack'?" in cli("check", "sneak_atack").err


def test_a_new_grammar_is_clean_and_overwrites_nothing(cli, tmp_path):
    for name in ("my raid", "1.sky", "tactics.sky", "mission"):
        assert cli("new", tmp_path / name).status == 0
    for path in tmp_path.iterdir():
        path = path.rename(tmp_path.parent / f"{tmp_path.name}.sky")
        assert cli("check", "--strict", path).status == 0
    before = path.read_text()
    assert cli("new", path).status == 2
    assert path.read_text() == before


def test_rules_shows_one_tactic_with_its_settings(cli, tmp_path):
    (tmp_path / "g.sky").write_text(
        "parameter w = 1  tactic t { turn(turned: 9 deg) or climb weight w }  tactic u { plain }"
    )
    assert cli("rules", tmp_path / "g.sky", "--only", "t", "--set", "w=3").out.splitlines() == [
        "[0] stage t",
        "    <-    t.1 [2]  (1)",
        "[2] t.1",
        "    <-    turn [4]  (0.25)",
        "    <-    climb [5]  (0.75)",
        "[4] terminal turn",
        "    turned: 9 deg",
        "[5] terminal climb",
    ]
    assert cli("rules", "air", "--only", "orbt").status == 2


def test_the_library_and_its_parameters_are_listed(cli):
    assert "air               Flying in general" in cli("library").out
    assert "combinator set F" in cli("library", "prelude").out
    assert "\n  slip = " in cli("parameters", "air").out


def test_a_one_file_plugin_is_listed_and_can_be_called(cli, tmp_path):
    (tmp_path / "hop.py").write_text(PLUGIN)
    (tmp_path / "g.sky").write_text("tactic t { hop(100 ft) }")
    assert "hop.py\n  tactic     hop(height: length)\n" in cli("plugins", "--plugin", tmp_path / "hop.py").out
    assert cli("check", tmp_path / "g.sky", "--plugin", tmp_path / "hop.py").status == 0
    assert cli("check", tmp_path / "g.sky").status == 2


def test_the_lexer_knows_every_token_of_the_library():
    tokens = [token for entry in list_library() for token in SkyLexer().get_tokens(library_text(entry.name))]
    assert not [text for kind, text in tokens if kind in (Error, Text)]
    assert {(Keyword.Declaration, "tactic"), (Keyword, "then"), (Keyword.Type, "nm")} <= set(tokens)


def test_a_bad_setting_is_told_once(cli):
    assert cli("check", "oca", "--set", "variant=Z").err.count("has no preset") == 1
