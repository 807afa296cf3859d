"""Putting a grammar's laws and properties to many cases, and shrinking the first case that fails."""

import math
import shlex
import time
import traceback
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Literal

import hypothesis
from attrs import frozen
from hypothesis.errors import NoSuchExample

from skygram.dsl import Setting
from skygram.engine.errors import InputError, did_you_mean
from skygram.engine.evaluation import UndecidableError
from skygram.grammars import Grammar, load_grammar
from skygram.testing.case import Case, subjects
from skygram.testing.clauses import properties
from skygram.testing.laws import LAWS, BrokenError, Law, is_recognisable
from skygram.testing.strategies import cases

_MOST_KEPT = 200
"""Cases whose flights and parses are kept for the next law."""


@frozen
class Outcome:
    """How one law or property fared on one mission, or how one part of a plugin did."""

    subject: str
    """The mission, or the plugin."""
    name: str
    status: Literal["passed", "failed", "skipped"]
    detail: str
    case: Case | None = None
    """The smallest case that failed."""
    replay: str | None = None
    """The command that runs that case again."""

    def __str__(self) -> str:
        if self.status != "failed":
            return f"{self.status:<8}{self.name}: {self.detail}"
        lines = [self.detail]
        with suppress(Exception):  # The fault may be that the case cannot be flown at all.
            lines += [_described(self.case)] if self.case else []
        lines += [f"Replay: {self.replay}"] if self.replay else []
        return "\n    ".join([f"FAILED  {self.name}", *"\n".join(lines).splitlines()])


class Suite:
    """The laws and properties of a grammar, for each of its missions. One `seed` always gives the same cases.

    A failure is shrunk for at most `patience` seconds.
    """

    def __init__(
        self,
        grammar: str | Path,
        *,
        examples: int = 20,
        seed: int = 0,
        patience: float = 20.0,
        settings: Mapping[str, Setting] | None = None,
        plugins: Iterable[object] = (),
    ) -> None:
        plugins, settings = tuple(plugins), settings or {}
        self.grammar = load_grammar(grammar, settings=settings, plugins=plugins)
        self._examples, self._seed, self._patience = examples, seed, patience
        self._waived = _waived(self.grammar)
        self._kept: dict[Case, Case] = {}
        self._command = ["skygram", "test", str(grammar)]
        self._command += [word for name, value in settings.items() for word in ("--set", f"{name}={value}")]
        self._command += [word for one in plugins if isinstance(one, str | Path) for word in ("--plugin", str(one))]

    def checks(self, missions: Sequence[str] = (), only: Sequence[str] = ()) -> list[tuple[str, str]]:
        """Each mission with the name of each law and property, or of those in `only`."""
        pairs = [(mission, name) for mission in subjects(self.grammar, missions) for name in self._laws(mission)]
        known = {name for _, name in pairs}
        for name in only:
            if name not in known:
                raise InputError(f"there is no law or property '{name}'", hint=did_you_mean(name, known))
        return [(mission, name) for mission, name in pairs if not only or name in only]

    def run(self, missions: Sequence[str] = (), only: Sequence[str] = ()) -> Iterator[Outcome]:
        """The outcome of each of the `checks`, as soon as it is known."""
        return (self.check(mission, name) for mission, name in self.checks(missions, only))

    def replay(self, token: str, only: Sequence[str] = ()) -> Iterator[Outcome]:
        """The outcomes on the one case that a failure names."""
        case = Case.replayed(self.grammar, token)
        return (self.check(mission, name, case) for mission, name in self.checks([case.mission], only))

    def check(self, mission: str, name: str, case: Case | None = None) -> Outcome:
        """Put one law or property to the given case, or else to `examples` of them."""
        if name in self._waived:
            return Outcome(mission, name, "skipped", "the grammar waives it")
        if name == "parses_back" and not is_recognisable(self.grammar, mission):
            return Outcome(mission, name, "skipped", "the tactic is recognised only within a mission")
        trial = _Trial(self._laws(mission)[name], self._patience)
        if case:
            trial.fails(case)
        else:
            self._search(mission, trial)
        if trial.faults:
            case = min(trial.faults, key=lambda case: (sum(case.dials), case.seed))
            command = shlex.join([*self._command, "--only", name, "--replay", case.token])
            return Outcome(mission, name, "failed", trial.faults[case], case, command)
        if trial.passed:
            count = f"{len(trial.passed)} case{'s' * (len(trial.passed) > 1)}"
            return Outcome(mission, name, "passed", count + ", and others that did not test it" * bool(trial.doubt))
        if trial.doubt:
            return Outcome(mission, name, "failed", f"No case put it to the test. {trial.doubt}")
        return Outcome(mission, name, "skipped", "no case could be flown")

    def _laws(self, mission: str) -> dict[str, Law]:
        own = properties(self.grammar, mission)
        for name in own.keys() & LAWS.keys():
            raise InputError(f"the property '{name}' has the name of a law", hint="Rename it.")
        return {**LAWS, **own}

    def _search(self, mission: str, trial: "_Trial") -> None:
        options = hypothesis.settings(
            max_examples=self._examples,
            database=None,
            derandomize=False,
            phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
            deadline=None,
            verbosity=hypothesis.Verbosity.quiet,
        )
        strategy = cases(self.grammar, mission).map(self._shared)
        with suppress(NoSuchExample, _OutOfPatience):
            hypothesis.find(strategy, trial.fails, settings=options, random=Random(self._seed))

    def _shared(self, case: Case) -> Case:
        """Every law meets the same cases, so each of them is flown and parsed once."""
        if self._kept and next(iter(self._kept)).mission != case.mission:
            self._kept.clear()
        return self._kept.setdefault(case, case) if len(self._kept) < _MOST_KEPT else self._kept.get(case, case)


class _OutOfPatience(BaseException):
    """Stops the shrinking. Hypothesis would take an `Exception` for one more failure to shrink."""


class _Trial:
    """One law, and what each case has made of it."""

    def __init__(self, law: Law, patience: float) -> None:
        self._law, self._patience = law, patience
        self._deadline = math.inf
        self.faults: dict[Case, str] = {}
        self.passed: set[str] = set()
        self.doubt: str | None = None

    def fails(self, case: Case) -> bool:
        if time.monotonic() >= self._deadline:
            raise _OutOfPatience
        if case not in self.faults and case.token not in self.passed and (fault := self._fault(case)):
            self.faults[case] = fault
            self._deadline = min(self._deadline, time.monotonic() + self._patience)
        return case in self.faults

    def _fault(self, case: Case) -> str | None:
        try:
            self._law(case)
        except BrokenError as fault:
            return str(fault)
        except UndecidableError as doubt:
            self.doubt = str(doubt)
        except InputError as error:
            # A case that cannot be flown is for `terminates` or `flyable` to report, and only once.
            return None if error is case.refusal else str(error)
        except Exception as error:
            return crash(error)
        else:
            self.passed.add(case.token)
        return None


def _described(case: Case) -> str:
    run = case.simulation
    variant = "".join(f", {name}={value}" for name, value in case.grammar.settings.items())
    members = (track for track in run.recording.tracks if track.kind != "weapon")
    sizes = Counter(f"{track.side} {track.properties.get('Name', track.kind)}" for track in members)
    minutes, seconds = divmod(round(run.log.end), 60)
    who = ", ".join(f"{size} {what}" for what, size in sizes.most_common())
    return f"Smallest case: {case.mission}{variant}, {minutes} min {seconds} s, with {who}"


def crash(error: Exception) -> str:
    """An unexpected exception, and the line that raised it."""
    return "".join(traceback.format_exception(error, limit=-1, chain=False)[1:]).strip()


def _waived(grammar: Grammar) -> tuple[str, ...]:
    waived = grammar.tables.parameters.get("waived_laws", ())
    names = tuple(map(str, waived if isinstance(waived, tuple) else (waived,)))
    for name in names:
        if name not in LAWS:
            raise InputError(f"`waived_laws` names '{name}', which is no law", hint=did_you_mean(name, LAWS))
    return names
