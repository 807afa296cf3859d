"""A plan as its TOML file states it, and the checks that need no recording."""

import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from attrs import frozen

from skygram.engine.errors import InputError, Location, did_you_mean
from skygram.engine.plan import Plan
from skygram.engine.recording import Event, Recording
from skygram.engine.tables import Mission
from skygram.plans import places, roles, times

FORMAT = "skygram.plan/1"
LARGEST_FILE = 1_000_000

_TEXTS = ("format", "mission", "side")
_SECTIONS = ("roles", "places", "windows", "parameters")


@frozen(eq=False)
class PlanFile:
    """A plan that is not yet tied to a recording, so one serves many sorties."""

    file: str
    text: str
    content: Mapping[str, Any]

    @property
    def mission(self) -> str | None:
        return self.content.get("mission")

    @property
    def side(self) -> str:
        return self.content.get("side", "blue").strip().lower()

    @property
    def parameters(self) -> dict[str, str]:
        """Settings for the grammar, as `--set` takes them."""
        given = self._section("parameters")
        return {name: str(value).lower() if isinstance(value, bool) else str(value) for name, value in given.items()}

    def check(self, mission: Mission) -> None:
        """Refuse a role, a place or a window that the mission does not have."""
        known: dict[str, Collection[str]] = {
            "role": {team.role or team.name for team in mission.teams},
            "place": [place.name for place in mission.places],
            "window": mission.windows,
        }
        for kind, names in known.items():
            for name in self._section(f"{kind}s"):
                if name not in names:
                    message = f"the mission '{mission.name}' has no {kind} '{name}'"
                    raise InputError(message, self.locate(f"{kind}s", name), did_you_mean(name, names))

    def resolve(self, recording: Recording) -> Plan:
        """Turn patterns into track ids, places into coordinates, and times into the recording's seconds."""
        if "side" in self.content:
            with self._blaming(None, "side", "side"):
                roles.check_side(self.side, recording)
        cast: dict[str, tuple[str, ...]] = {}
        for name, patterns in self._section("roles").items():
            with self._blaming("roles", name, f"role '{name}'"):
                cast[name] = roles.members(patterns, recording, self.side, taken=cast)
        points, windows = {}, {}
        for name, place in self._section("places").items():
            with self._blaming("places", name, f"place '{name}'"):
                points[name] = places.point(place, recording, self.side)
        for name, ends in self._section("windows").items():
            with self._blaming("windows", name, f"window '{name}'"):
                windows[name] = times.window(ends, recording)
        calls = sorted(self._calls(recording), key=lambda call: call.time)
        return Plan(self.mission, self.side, cast, points, windows, self.parameters, tuple(calls))

    def locate(self, section: str | None, key: str, occurrence: int = 0) -> Location:
        """Where a key stands, after the given occurrence of its section's header. tomllib keeps no positions."""
        headers = [found.end() for found in re.finditer(rf"(?m)^[ \t]*\[+ *{section}\b", self.text)] if section else []
        start = headers[occurrence] if occurrence < len(headers) else 0
        pattern = re.compile(rf"""(?m)(?:^|[\[{{.,])[ \t]*["']?({re.escape(key)})["']?[ \t]*[=\].]""")
        found = pattern.search(self.text, start)
        if not found and not start:
            return Location(self.file)
        before = self.text[: found.start(1) if found else start].split("\n")
        return _location(self.file, self.text, len(before), len(before[-1]) + 1)

    def _section(self, name: str) -> Mapping[str, Any]:
        return self.content.get(name, {})

    def _calls(self, recording: Recording) -> Iterator[Event]:
        for index, call in enumerate(self.content.get("calls", ())):
            with self._blaming("calls", "time", f"call '{call['word']}'", index):
                time = times.instant(call["time"], recording)
            yield Event(time, "call", text=call["word"])

    @contextmanager
    def _blaming(self, section: str | None, key: str, subject: str, occurrence: int = 0) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            location = self.locate(section, key, occurrence)
            raise InputError(f"{subject}: {error.message}", location, error.hint) from error


def read_plan(path: str | Path) -> PlanFile:
    """Read a plan, and refuse any key that it should not have."""
    file = str(path)
    try:
        with Path(path).open(encoding="utf-8-sig") as stream:
            text = stream.read(LARGEST_FILE + 1)
        if len(text) > LARGEST_FILE:
            raise InputError(f"a plan may hold {LARGEST_FILE:,} characters at most", Location(file))
        plan = PlanFile(file, text, tomllib.loads(text))
    except OSError as error:
        raise InputError(f"cannot read: {error.strerror}", Location(file)) from error
    except UnicodeDecodeError as error:
        raise InputError("a plan must be UTF-8 text", Location(file), "Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise _not_toml(error, file, text) from error
    _check_keys(plan)
    _check_calls(plan)
    return plan


def _not_toml(error: Exception, file: str, text: str) -> InputError:
    found = re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", str(error))
    if not found:
        return InputError(f"this is not TOML: {error}", Location(file))
    hint = 'Text and quantities go in straight double quotes: "10 nm".'
    return InputError(f"this is not TOML: {found[1]}", _location(file, text, int(found[2]), int(found[3])), hint)


def _location(file: str, text: str, line: int, column: int) -> Location:
    return Location(file, line, column, text.split("\n")[line - 1][:200])


def _check_keys(plan: PlanFile) -> None:
    known = (*_TEXTS, *_SECTIONS, "calls")
    if not plan.content:
        raise InputError("the plan is empty", Location(plan.file), 'Begin with a line such as mission = "oca".')
    for key, value in plan.content.items():
        if key not in known:
            raise InputError(f"unknown key '{key}'", plan.locate(None, key), did_you_mean(key, known))
        if key in _TEXTS and not isinstance(value, str):
            raise InputError(f"'{key}' must be a text in quotes", plan.locate(None, key))
        if key in _SECTIONS and not isinstance(value, dict):
            raise InputError(f"'{key}' must be a section, headed [{key}]", plan.locate(None, key))
    if plan.content.get("format", FORMAT) != FORMAT:
        raise InputError(f"this release reads {FORMAT}, not {plan.content['format']}", plan.locate(None, "format"))
    for name, value in plan.content.get("parameters", {}).items():
        if not isinstance(value, str | int | float):
            message = f"parameter '{name}' must be a number or a text, such as \"14 nm\""
            raise InputError(message, plan.locate("parameters", name))


def _check_calls(plan: PlanFile) -> None:
    calls = plan.content.get("calls", [])
    if not isinstance(calls, list) or not all(isinstance(call, dict) for call in calls):
        raise InputError("each call must be a section, headed [[calls]]", plan.locate(None, "calls"))
    for index, call in enumerate(calls):
        for key in call:
            if key not in ("time", "word"):
                hint = did_you_mean(key, ("time", "word"))
                raise InputError(f"unknown key '{key}' in a call", plan.locate("calls", key, index), hint)
        if "time" not in call or not isinstance(call.get("word"), str):
            raise InputError("a call needs a time, and a word in quotes", plan.locate("calls", "word", index))
