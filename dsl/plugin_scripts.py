"""Running a tactic plugin, and checking the script that it returns."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

from attrs import evolve

from skygram.dsl import limits
from skygram.dsl.evidence import Evidence
from skygram.dsl.labels import as_part, map_children
from skygram.dsl.values import Value
from skygram.engine.errors import InputError, Location
from skygram.engine.expressions import Call
from skygram.engine.functions import Scope
from skygram.engine.script import Choice, Maybe, Part, Recognise, Repeat, Script, Step, TacticPlugin, Where


def build_script(
    plugin: TacticPlugin, folder: Path, arguments: Sequence[Any], location: Location | None, evidence: Evidence
) -> Part:
    try:
        script = _Checker(evidence, location).script(plugin.build(folder, *arguments))
    except InputError as error:
        raise InputError(f"{plugin.name}: {error.message}", error.location or location, error.hint) from None
    except Exception as error:
        message = f"the tactic plugin '{plugin.name}' is broken: {type(error).__name__}: {error}"
        raise InputError(message, location) from error
    return as_part(script)


class _Checker:
    """Fills in what a .sky file's clauses have by the time they are lowered: defaults, text and a location."""

    def __init__(self, evidence: Evidence, location: Location | None) -> None:
        self._evidence, self._location = evidence, location

    def script(self, script: Script) -> Script:
        if not isinstance(script, Script):
            raise TypeError(f"{script!r} is not a script")
        if not _in_range(script):
            raise ValueError(f"a {type(script).__name__} has a chance, weight or count out of range")
        if isinstance(script, Step):
            arguments = {key: Value.of(value, self._location) for key, value in script.arguments.items()}
            return Step(
                script.name, arguments, [Value.of(v, self._location) for v in script.positional], self._location
            )
        script = map_children(script, self.script)
        if not isinstance(script, Part):
            return script
        return evolve(
            script,
            where=[self._where(clause) for clause in script.where],
            first=[self._call(action, "action") for action in script.first],
            last=[self._call(action, "action") for action in script.last],
            handlers=[
                evolve(h, trigger=self._call(h.trigger, "trigger"), body=self.script(h.body)) for h in script.handlers
            ],
        )

    def _call(self, call: Call, scope: Scope) -> Call:
        return cast(Call, self._evidence.complete(call, scope))

    def _where(self, clause: Where) -> Where:
        subject = self._evidence.complete(
            Call(clause.subject) if isinstance(clause.subject, str) else clause.subject, "feature"
        )
        name = subject.text if isinstance(subject, Call) else str(subject)
        text = clause.text or f"{clause.strength} {name}" + ("" if clause.model is None else f" ~ {clause.model}")
        return evolve(clause, subject=subject, text=text, location=self._location)


def _in_range(script: Script) -> bool:
    match script:
        case Maybe():
            return 0 <= script.chance <= 1
        case Recognise():
            return 0 < script.weight <= 1
        case Choice():
            return len(script.weights) == len(script.options) and all(weight > 0 for weight in script.weights)
        case Repeat():
            most = script.least if script.most is None else script.most
            return 0 <= script.least <= most <= limits.REPEATS and 0 <= script.again < 1
    return True
