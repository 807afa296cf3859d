"""The tutorials, run from their own Markdown.

A listing whose first line names a file is written to it. Each `$` command is run, and must print the lines that follow
it, where `...` stands for any lines and a number for any other. A case to replay is the last one printed.
"""

import re
import shlex

import pytest
from kit.manual import ROOT, blocks, page, run_pytest

NEEDS = {"tutorial-testing.md": ["tutorial-grammar.md"]}
REPLAY = r"--replay \S+"
TUTORIALS = sorted(path.name for path in (ROOT / "docs").glob("tutorial-*.md"))


def write_listing(text, folder):
    if named := re.match(r"# (\w+\.\w+)\n", text):
        (folder / named[1]).write_text(text, encoding="utf-8")


def pattern(shown):
    lines = [re.sub(r"\d+", r"\\d+", re.escape(line)) + r"\n" for line in shown.splitlines()]
    return "".join(r"(?:.*\n)*?" if line == r"\.\.\.\n" else line for line in lines)


def test_there_is_a_tutorial_for_each_use():
    assert TUTORIALS == ["tutorial-grammar.md", "tutorial-plugin.md", "tutorial-testing.md"]


@pytest.mark.parametrize("tutorial", TUTORIALS)
def test_a_tutorial_works_as_written(tutorial, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(program, *arguments):
        if program == "pytest":
            return run_pytest(tmp_path, *arguments)
        result = cli(*arguments)
        return result.status, result.out + result.err * (result.status == 2)

    printed = ""
    for earlier in NEEDS.get(tutorial, ()):
        for _, text in blocks(page(earlier)):
            write_listing(text, tmp_path)
    for language, text in blocks(page(tutorial)):
        write_listing(text, tmp_path)
        for step in text.split("$ ")[1:] if language == "console" else ():
            command, _, shown = step.partition("\n")
            if "--replay" in command:
                command = re.sub(REPLAY, re.findall(REPLAY, printed)[-1], command)
            status, printed = run(*shlex.split(command))
            as_shown = bool(re.fullmatch(pattern(shown), printed))
            assert as_shown, f"$ {command}\n{printed}"
            assert status == ("FAILED" in shown)
