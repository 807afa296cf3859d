"""Answering "why was this not a feint?"."""

from collections.abc import Iterable, Sequence

import numpy as np
from attrs import evolve, frozen

from skygram.engine.errors import InputError, did_you_mean
from skygram.engine.explanation import Attempt, attempt
from skygram.engine.formats import Reading
from skygram.engine.measures import unite
from skygram.engine.situation import Evidence, Node, Situation
from skygram.grammars import GrammarLike
from skygram.inventory import printable
from skygram.moments import moment
from skygram.parsing import Analysis, PlanLike, analyse
from skygram.plans.roles import labels, matches
from skygram.recordings import Inputs
from skygram.wording import Wording

_SLIGHT = 0.2
"""A factor that moves the cost by fewer nats than this is not worth printing."""
_MOST_LINES = 12


@frozen
class Reason:
    """A factor of one stage in the best parse that has the tactic."""

    stage: str
    begin: float
    end: float
    evidence: Evidence


@frozen(eq=False)
class Explanation:
    tactic: str
    assets: tuple[str, ...]
    begin: float
    end: float
    cost: float
    """Of the best parse of these aircraft and times as the tactic, in nats beyond plain movement."""
    reasons: tuple[Reason, ...]
    """Its factors, costliest first."""
    instead: tuple[Node, ...]
    """The stages that the best parse of the whole recording has for the lead over this time."""
    situation: Situation

    @property
    def chosen(self) -> bool:
        """Whether the best parse has the tactic for a fair part of this time."""
        spans = unite((max(n.begin, self.begin), min(n.end, self.end)) for n in self.instead if n.name == self.tactic)
        return sum(end - begin for begin, end in spans) > (self.end - self.begin) / 4

    def __str__(self) -> str:
        wording = Wording(self.situation)
        read_as = ", ".join(dict.fromkeys(node.name for node in self.instead))
        better = "worse" if self.cost > 0 else "better"
        lines = [
            f"{wording.briefly(self.assets)}, {wording.clock(self.begin)} to {wording.clock(self.end)}: "
            f"{'read' if self.chosen else 'not read'} as {self.tactic}.",
            f"The best parse has: {read_as}.",
            f"At its best, {self.tactic} is {abs(self.cost):.1f} nats {better} than plain movement.",
        ]
        for title, reasons in (
            ("Against", [reason for reason in self.reasons if reason.evidence.cost > _SLIGHT]),
            ("For", [reason for reason in reversed(self.reasons) if reason.evidence.cost < -_SLIGHT]),
        ):
            lines += ["", title] if reasons else []
            for reason in reasons[:_MOST_LINES]:
                found = reason.evidence
                when = f"{wording.clock(reason.begin)}-{wording.clock(reason.end)}"
                lines.append(f"  {found.cost:+5.1f}  {reason.stage} {when}: {found.clause} (measured {found.measured})")
        if not self.chosen and self.cost < 0:
            lines += [
                "",
                "The tactic fits. It lost to a rival, or the rest of its team's or mission's script did not fit.",
            ]
        return "\n".join(map(printable, lines))


def explain(
    recording: Inputs,
    tactic: str,
    aircraft: Sequence[str],
    grammar: GrammarLike = None,
    *,
    begin: str | float | None = None,
    end: str | float | None = None,
    plan: PlanLike = None,
    reading: Reading | None = None,
    plugins: Iterable[object] = (),
) -> Explanation:
    """Parse these aircraft over this time as the tactic, however badly it fits, and list what speaks against it.

    `aircraft` are patterns, as in a plan's roles. The time defaults to the whole of the lead's track.
    """
    analysis = analyse(recording, grammar, plan=plan, trees=1, reading=reading, plugins=plugins)
    scene, tables = analysis.scene, analysis.grammar.tables
    stages = {
        row.name: index for index, row in reversed(list(enumerate(tables.symbols))) if row.kind == "stage" and row.name
    }
    if tactic not in stages:
        raise InputError(f"the grammar has no tactic '{tactic}'", hint=did_you_mean(tactic, stages))
    first = scene.recording.begin if begin is None else moment(begin, scene.recording)
    last = scene.recording.end if end is None else moment(end, scene.recording)
    movers = _movers(analysis, aircraft, first, last)
    first, last = max(first, float(scene.tracks.begins[movers[0]])), min(last, float(scene.tracks.ends[movers[0]]))
    model = evolve(analysis.extraction.model, places=analysis.accounts[0].places)
    best = attempt(model, tables.tactics.get(tactic, stages[tactic]), movers, first, last) if first < last else None
    if best is None:
        raise InputError(f"these aircraft are not seen for long enough between those times to fly '{tactic}'")
    assets = tuple(id for mover in movers for id in scene.tracks.movers[mover].ids)
    instead = [
        node
        for node in analysis.situation.root.walk()
        if node.tactic and assets[0] in node.assets and node.begin < last and first < node.end
    ]
    return Explanation(tactic, assets, first, last, best.cost, _reasons(best), tuple(instead), analysis.situation)


def _movers(analysis: Analysis, patterns: Sequence[str], begin: float, end: float) -> list[int]:
    """The one that is seen longest over this time comes first."""
    scene, tracks = analysis.scene, analysis.scene.tracks
    movers: set[int] = set()
    for pattern in patterns:
        named = (track for track in scene.recording.tracks if matches(pattern, labels(track)))
        found = {mover for track in named if (mover := tracks.mover_of(track.id, begin)) is not None}
        if not found:
            known = (label for track in scene.recording.tracks if track.kind == "aircraft" for label in labels(track))
            raise InputError(f"no aircraft matches '{pattern}'", hint=did_you_mean(pattern, set(known)))
        movers |= found
    if not movers:
        raise InputError("name at least one aircraft")
    seen = np.minimum(tracks.ends, end) - np.maximum(tracks.begins, begin)
    return sorted(movers, key=lambda mover: (-float(seen[mover]), mover))


def _reasons(best: Attempt) -> tuple[Reason, ...]:
    evidence, symbols = best.model.evidence(best.phrase.walk()), best.model.tables.symbols
    reasons, stack = [], [(best.phrase, "")]
    while stack:
        phrase, stage = stack.pop()
        row = symbols[phrase.symbol]
        stage = row.name if row.kind == "stage" and row.name else stage
        reasons += [Reason(stage, phrase.begin, phrase.end, item) for item in evidence.get(phrase, ())]
        stack += [(child, stage) for child in phrase.children]
    return tuple(sorted(reasons, key=lambda reason: -reason.evidence.cost))
