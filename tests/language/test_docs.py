"""The manual's examples work."""

import re
from pathlib import Path

import pytest

from skygram.dsl import limits
from skygram.engine.units import UNITS
from skygram.grammars import check

DOCS = Path(__file__).parents[2] / "docs"
REFERENCE = (DOCS / "language.md").read_text(encoding="utf-8")


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.mark.parametrize("example", blocks(REFERENCE, "sky"), ids=lambda text: "-".join(text.split()[:2]))
def test_an_example_of_the_reference_compiles(tmp_path, example):
    (tmp_path / "example.sky").write_text(f"import tactics\n{example}", encoding="utf-8")
    assert check(tmp_path / "example.sky", variants=True).errors == ()


def test_the_reference_has_every_unit_and_limit():
    assert all(f" {unit}`" in REFERENCE for unit in UNITS)
    stated = REFERENCE.partition("## Limits")[2]
    assert all(f"| {value:,}" in stated for name, value in vars(limits).items() if name.isupper())


def test_the_example_plugin_is_flown_and_recognised(cli, tmp_path):
    plugin, grammar, recording = (tmp_path / name for name in ("zigzag.py", "g.sky", "g.acmi"))
    plugin.write_text(*blocks((DOCS / "authoring.md").read_text(encoding="utf-8"), "python"))
    grammar.write_text("import air  mission m { team x : 1 fighter flies straight then zigzag(4) { altitude: 1 km } }")
    options = ("--grammar", grammar, "--plugin", plugin)
    assert cli("simulate", "m", "-o", recording, *options).status == 0
    assert "zigzag, to confuse a tracker" in cli("parse", recording, *options).out
