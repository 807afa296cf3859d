"""Verdicts that a simulated mission is required to earn."""

from collections.abc import Iterable, Mapping

from attrs import frozen

from skygram.debriefing.result import Debrief
from skygram.engine.clauses import clauses_in_force
from skygram.engine.errors import InputError, did_you_mean
from skygram.grammars import Grammar

_VERDICTS = {
    "objective": ("achieved", "failed"),
    "tactical": ("achieved", "failed"),
    "contract": ("kept", "broken", "not_called"),
}


@frozen
class Requirement:
    verdicts: Mapping[str, str]

    def unmet(self, debrief: Debrief) -> list[str]:
        """The names whose verdicts are not as required."""
        earned = debrief.verdicts
        return [name for name, verdict in self.verdicts.items() if earned.get(name) != verdict]


def requirement(wanted: Iterable[str] | Mapping[str, str], grammar: Grammar, mission: str) -> Requirement:
    """Check requirements such as `attrition=failed`. A bare name asks for success."""
    tables = grammar.tables
    kinds = {name: kind for kind in _VERDICTS for name in clauses_in_force(tables, tables.missions.get(mission), kind)}
    pairs = wanted.items() if isinstance(wanted, Mapping) else (text.partition("=")[::2] for text in wanted)
    verdicts: dict[str, str] = {}
    for name, verdict in ((name.strip(), verdict.strip()) for name, verdict in pairs):
        if name not in kinds:
            raise InputError(f"'{mission}' has no objective or contract '{name}'", hint=did_you_mean(name, kinds))
        possible = _VERDICTS[kinds[name]]
        verdict = verdict or possible[0]
        if verdict not in possible:
            raise InputError(f"'{name}' cannot be '{verdict}'", hint=f"It can be {' or '.join(possible)}.")
        if verdicts.setdefault(name, verdict) != verdict:
            raise InputError(f"'{name}' cannot be both {verdicts[name]} and {verdict}")
    return Requirement(verdicts)
