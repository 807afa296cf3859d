"""Collects the laws and properties of .sky files. pytest loads this in every run, so it imports little until then."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from skygram.engine.errors import InputError

if TYPE_CHECKING:
    from skygram.testing import Suite

_PROPERTY = re.compile(rb"^[^#\n]*\bproperty\s+\w", re.MULTILINE)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("skygram")
    group.addoption("--sky-examples", type=int, metavar="N", help="The cases to try for each mission.")
    group.addoption("--sky-seed", type=int, default=0, metavar="N", help="One seed always gives the same cases.")
    parser.addini("sky_examples", "The default of --sky-examples.", default="20")
    parser.addini("sky_plugins", "One-file plugins that the .sky files need.", type="paths")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "GrammarFile | None":
    """A grammar is collected if it has a property, is called test_*.sky, or is named on the command line."""
    if file_path.suffix != ".sky":
        return None
    named = file_path.name.startswith("test_") or parent.session.isinitpath(file_path)
    return (
        GrammarFile.from_parent(parent, path=file_path) if named or _PROPERTY.search(file_path.read_bytes()) else None
    )


class GrammarFile(pytest.File):
    def collect(self) -> Iterator["Check"]:
        pytest.importorskip("hypothesis", reason="testing a grammar needs Hypothesis, from skygram's extra `testing`")
        from skygram.testing import Suite

        config = self.config
        examples = config.getoption("sky_examples") or int(config.getini("sky_examples"))
        try:
            suite = Suite(
                self.path, examples=examples, seed=config.getoption("sky_seed"), plugins=config.getini("sky_plugins")
            )
            checks = suite.checks()
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for mission, law in checks:
            yield Check.from_parent(self, name=f"{law}[{mission}]", suite=suite, mission=mission, law=law)


class Check(pytest.Item):
    """One law or property, on one mission."""

    def __init__(self, *, suite: "Suite", mission: str, law: str, **keywords: Any) -> None:
        super().__init__(**keywords)
        self._suite, self._mission, self._law = suite, mission, law

    def runtest(self) -> None:
        outcome = self._suite.check(self._mission, self._law)
        if outcome.status == "skipped":
            pytest.skip(outcome.detail)
        if outcome.status == "failed":
            pytest.fail(str(outcome), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
