"""Answering "why was this not a feint?"."""

from collections.abc import Iterable, Sequence

import numpy as np
from attrs import evolve, frozen

from skygram.engine.errors import InputError, did_you_mean
from skygram.engine.explanation import Attempt, attempt
from skygram.engine.formats import Reading
from skygram.engine.situation import Evidence, Node, Situation
from skygram.grammars import GrammarLike
from skygram.measures import unite
from skygram.moments import moment
from skygram.parsing import Analysis, PlanLike, analyse
from skygram.plans.roles import labels, matches
from skygram.recordings import Inputs
from skygram.wording import Wording, printable

_SLIGHT = 0.2
"""A factor that moves the cost by fewer nats than this is not worth printing."""
_MOST_LINES = 12
_EVEN_CUTS = 12
"""A featureless track proposes no cuts, and a script needs some to be laid over it."""
_LAST_RESORT = 300.0
"""The cost of leaving a step out. The worse a step fits, the more the user wants to see its clauses."""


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
    missing: tuple[str, ...] = ()
    """The steps of its script that could not be placed at all."""
    notes: tuple[str, ...] = ()
    """What reading the recording dropped or changed."""

    @property
    def seconds_read(self) -> float:
        """For how much of this time the best parse has the tactic."""
        spans = unite((max(n.begin, self.begin), min(n.end, self.end)) for n in self.instead if n.name == self.tactic)
        return sum(end - begin for begin, end in spans)

    @property
    def chosen(self) -> bool:
        """Whether the best parse has the tactic for a fair part of this time."""
        return self.seconds_read > (self.end - self.begin) / 4

    def __str__(self) -> str:
        wording = Wording(self.situation)
        read_as = ", ".join(dict.fromkeys(node.name for node in self.instead))
        better = "worse" if self.cost > 0 else "better"
        briefly = f", but for {self.seconds_read:.0f} s" if self.seconds_read and not self.chosen else ""
        lines = [
            f"{wording.briefly(self.assets)}, {wording.clock(self.begin)} to {wording.clock(self.end)}: "
            f"{'read' if self.chosen else 'not read'} as {self.tactic}{briefly}.",
            f"The best parse has: {read_as}.",
            f"At its best, {self.tactic} is {abs(self.cost):.1f} nats {better} than plain movement.",
        ]
        if self.missing:
            lines.append(f"These tracks leave no room for: {', '.join(self.missing)}.")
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
        hint = did_you_mean(tactic, stages) + " A mission's tactics need its --grammar or --plan." * (
            not tables.missions
        )
        raise InputError(f"the grammar has no tactic '{tactic}'", hint=hint)
    first = scene.recording.begin if begin is None else moment(begin, scene.recording)
    last = scene.recording.end if end is None else moment(end, scene.recording)
    if last <= first and (begin, end) != (None, None):
        raise InputError("the time to explain must end after it begins")
    movers = _movers(analysis, aircraft, first, last)
    first, last = max(first, float(scene.tracks.begins[movers[0]])), min(last, float(scene.tracks.ends[movers[0]]))
    model = evolve(analysis.extraction.model, places=analysis.accounts[0].places)
    symbol = tables.tactics.get(tactic, stages[tactic])
    times = np.linspace(first, last, _EVEN_CUTS).tolist()
    best = attempt(model, symbol, movers, first, last, times, _LAST_RESORT) if first < last else None
    if best is None:
        raise InputError(f"these aircraft are not seen for long enough between those times to fly '{tactic}'")
    assets = tuple(id for mover in movers for id in scene.tracks.movers[mover].ids)
    instead = [
        node
        for node in analysis.situation.root.walk()
        if node.tactic and assets[0] in node.assets and node.begin < last and first < node.end
    ]
    reasons, notes = _reasons(best), scene.recording.notes
    return Explanation(
        tactic, assets, first, last, best.cost, reasons, tuple(instead), analysis.situation, _missing(best), notes
    )


def _movers(analysis: Analysis, patterns: Sequence[str], begin: float, end: float) -> list[int]:
    """The one that is seen longest over this time comes first."""
    scene, tracks = analysis.scene, analysis.scene.tracks
    movers: set[int] = set()
    for pattern in patterns:
        named = [track for track in scene.recording.tracks if matches(pattern, labels(track))]
        found = {mover for track in named if (mover := tracks.mover_of(track.id, begin)) is not None}
        if named and not found:
            raise InputError(f"'{pattern}' is not seen to move as an aircraft does")
        if not found:
            known = (label for track in scene.recording.tracks if track.kind == "aircraft" for label in labels(track))
            raise InputError(f"no aircraft matches '{pattern}'", hint=did_you_mean(pattern, set(known)))
        movers |= found
    if not movers:
        raise InputError("name at least one aircraft")
    seen = np.minimum(tracks.ends, end) - np.maximum(tracks.begins, begin)
    return sorted(movers, key=lambda mover: (-float(seen[mover]), mover))


def _missing(best: Attempt) -> tuple[str, ...]:
    symbols = best.model.tables.symbols
    departed = (symbols[phrase.symbol] for phrase in best.phrase.walk() if phrase.departure)
    return tuple(dict.fromkeys(row.name for row in departed if row.name))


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
