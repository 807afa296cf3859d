"""What should hold of every grammar. A law takes a case, and raises `BrokenError` if it does not hold of it."""

import math
from collections.abc import Callable, Iterator, Mapping
from types import MappingProxyType
from typing import TypeAlias

from skygram.engine.errors import InputError
from skygram.engine.generator.importance import UnmetError
from skygram.engine.recording import Recording
from skygram.engine.situation import Node, Situation
from skygram.grammars import Grammar
from skygram.measures import Agreement, Span, agreement, structure
from skygram.parsing import parse
from skygram.testing.case import Case
from skygram.testing.search import activity_costs, mission_costs
from skygram.testing.symmetries import renamed, rotated

Law: TypeAlias = Callable[[Case], None]

_ROUNDING = 1e-6
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
"""Its multiples spread evenly round the compass, and none is a right angle."""


class BrokenError(AssertionError):
    """A law, a property or a plugin's contract does not hold."""


def terminates(case: Case) -> None:
    """The generator finishes, and the mission ends by itself before `longest_mission`."""
    if case.refusal and not isinstance(case.refusal, UnmetError):
        raise BrokenError(str(case.refusal))
    end, parameters = case.simulation.log.end, case.grammar.tables.parameters
    if end + parameters["simulation_step"] > parameters["longest_mission"]:
        raise BrokenError(f"the mission was still being flown at `longest_mission`, after {end:g} s")


def flyable(case: Case) -> None:
    """Every clause can be met, and no track exceeds a limit of its type."""
    if isinstance(case.refusal, UnmetError):
        raise BrokenError(str(case.refusal))
    if breaches := case.simulation.breaches():
        raise BrokenError("\n".join(breaches[:3]))


def parses_back(case: Case) -> None:
    """From the recording alone, the parser names the mission, and for most of the time the tactics that were flown."""
    if not is_recognisable(case.grammar, case.mission):
        raise InputError(f"'{case.mission}' is no activity, so it can be recognised only within a mission")
    found, truth = case.analysis.situation, case.simulation.truth
    if case.mission in case.grammar.tables.missions and found.trees[0].mission != case.mission:
        read = f"the mission '{found.trees[0].mission}'" if found.trees[0].mission else "no mission at all"
        raise BrokenError(f"'{case.mission}' was read as {read}: its `where` clauses are too little evidence")
    ours, theirs = _stages(found), _stages(truth)
    shares = {name: agreement(ours.get(name, {}), theirs[name]) for name in _outermost(case) if name in theirs}
    whole = sum(shares.values(), Agreement())
    if whole.recall <= 0.5:
        each = ", ".join(f"{name} {share.recall:.0%}" for name, share in shares.items())
        raise BrokenError(f"the parse has the right tactic for {whole.recall:.0%} of the time flown: {each}")


def no_search_error(case: Case) -> None:
    """The parser finds a tree that costs no more than the one that was flown, and its beam loses no activity."""
    run = case.simulation
    if case.mission in case.grammar.tables.missions:
        (found, best), rival = mission_costs(run, case.mission), "the tree that was flown"
    else:
        (found, best), rival = activity_costs(run), "that of an exact search"
    if found > best + _ROUNDING:
        raise BrokenError(f"the parser's best tree costs {found:.2f} nats, and {rival} only {best:.2f}")


def unchanged_by_rotation(case: Case) -> None:
    """The same tree is found when the whole recording is turned about its middle."""
    angle = (case.seed + 1) * _GOLDEN_ANGLE % math.tau
    _same_tree(case, rotated(case.simulation.recording, angle), f"turned by {math.degrees(angle):.0f} deg")


def unchanged_by_time_shift(case: Case) -> None:
    """The same tree is found when the recording's times are all later, by a whole number of clock steps."""
    delay = (3607 + case.seed) * case.analysis.scene.tracks.step
    _same_tree(case, case.simulation.recording.delayed(delay), f"delayed by {delay:g} s", delay=delay)


def unchanged_by_renaming(case: Case) -> None:
    """The same tree is found when the tracks have other ids, which sort the other way."""
    recording = case.simulation.recording
    backwards = sorted((track.id for track in recording.tracks), reverse=True)
    ids = {id: f"track-{number:04}" for number, id in enumerate(backwards)}
    _same_tree(case, renamed(recording, ids), "given other ids", ids=ids)


LAWS: Mapping[str, Law] = MappingProxyType(
    {
        law.__name__: law
        for law in (
            terminates,
            flyable,
            parses_back,
            no_search_error,
            unchanged_by_rotation,
            unchanged_by_time_shift,
            unchanged_by_renaming,
        )
    }
)


def is_recognisable(grammar: Grammar, name: str) -> bool:
    """Whether the parser looks for this mission or tactic by itself."""
    return name in grammar.tables.missions or name in grammar.tables.activity_names


def _outermost(case: Case) -> list[str]:
    """The tactics that the teams fly, as opposed to the steps of those."""
    if case.mission not in case.grammar.tables.missions:
        return [case.mission]
    symbols, flown = case.grammar.tables.symbols, case.simulation.account.mission
    names, pending = [], [flown] if flown else []
    for phrase in pending:
        if symbols[phrase.symbol].kind == "stage":
            names.append(symbols[phrase.symbol].name or "")
        else:
            pending += phrase.children
    return list(dict.fromkeys(names))


def _stages(situation: Situation) -> dict[str, dict[object, list[Span]]]:
    """When each aircraft is in a stage of each name."""
    aircraft = {track.id: track for track in situation.tracks if track.kind == "aircraft"}
    stages: dict[str, dict[object, list[Span]]] = {}
    for node in structure(situation):
        for id in aircraft.keys() & node.assets:
            span = max(node.begin, aircraft[id].begin), min(node.end, aircraft[id].end)
            stages.setdefault(node.name, {}).setdefault(id, []).append(span)
    return stages


def _same_tree(
    case: Case, recording: Recording, how: str, *, delay: float = 0.0, ids: Mapping[str, str] | None = None
) -> None:
    before, after = case.analysis.situation, parse(recording, case.grammar, trees=1)
    step, ids = case.analysis.scene.tracks.step, ids or {}

    def alike(old: Node, new: Node) -> bool:
        moved = max(abs(new.begin - delay - old.begin), abs(new.end - delay - old.end))
        return old.name == new.name and moved <= step and {ids.get(id, id) for id in old.assets} == set(new.assets)

    def differences() -> Iterator[str]:
        olds, news = structure(before), structure(after)
        yield from (f"loses {_told(old, 0.0)}" for old in olds if not any(alike(old, new) for new in news))
        yield from (f"gains {_told(new, delay)}" for new in news if not any(alike(old, new) for old in olds))

    if difference := next(differences(), None):
        costs = f"{before.trees[0].cost:.2f} nats before, and {after.trees[0].cost:.2f} after"
        raise BrokenError(f"when the recording is {how}, the parse {difference}. It costs {costs}")


def _told(node: Node, delay: float) -> str:
    return f"'{node.name}' from {node.begin - delay:g} s to {node.end - delay:g} s"
