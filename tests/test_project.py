"""The packaging and the manual stay in step with the code."""

import re
import tomllib
from pathlib import Path

import pytest

import skygram

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_every_folder_of_source_is_packaged():
    setup = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    found = {
        ".".join([package, *file.parent.relative_to(ROOT / folder).parts])
        for package, folder in setup["package-dir"].items()
        for file in (ROOT / folder).rglob("*")
        if file.suffix in (".py", ".js", ".sky")
    }
    assert found == set(setup["packages"])


@pytest.mark.parametrize("name", skygram.__all__)
def test_each_public_name_is_documented(name):
    assert getattr(skygram, name).__doc__
    assert f"`{name}" in (ROOT / "docs/api.md").read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text()))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_the_api_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)
    exec(example, {})
    assert (tmp_path / "sortie.html").stat().st_size > 10_000


def test_the_version_is_the_projects(cli):
    assert cli("--version").out.split() == [
        "skygram",
        tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"],
    ]
