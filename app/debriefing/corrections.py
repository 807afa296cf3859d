"""A reviewer's verdicts, laid over the computed ones."""

from collections.abc import Mapping

from attrs import evolve

from skygram.debriefing.result import MOST_FOCAL_POINTS, Debrief
from skygram.engine.scoring import Judgement, Moment, Verdict
from skygram.labels import Labels


def corrected(debrief: Debrief, labels: Labels) -> Debrief:
    """The computed evidence stays, under a line that says who overruled it."""
    reviewer, end = labels.reviewer or "The reviewer", float(debrief.review.time[-1])
    overruled = set()

    def overrule(judgements: Mapping[str, Judgement], verdicts: Mapping[str, Verdict]) -> dict[str, Judgement]:
        result = dict(judgements)
        for name, verdict in verdicts.items():
            computed = result.get(name, Judgement("unknown", name.replace("_", " ").capitalize()))
            if verdict != computed.verdict:
                text = f"{reviewer} " + f"marked this {verdict}; the recording gives {computed.verdict}.".replace(
                    "_", " "
                )
                note = Moment(computed.evidence[0].time if computed.evidence else end, (), text, name)
                reason = text if verdict == "unknown" else None
                result[name] = evolve(computed, verdict=verdict, evidence=(note, *computed.evidence), reason=reason)
                overruled.add(name)
        return result

    tactical = {name: entry.verdict for name, entry in labels.tactical_objectives.items()}
    result = evolve(
        debrief,
        objectives=overrule(debrief.objectives, labels.objectives),
        tactical_objectives=overrule(debrief.tactical_objectives, tactical),
        contracts=overrule(debrief.contracts, labels.contracts),
    )
    points = tuple(point for point in debrief.all_focal_points if not overruled.issuperset(point.about or [""]))
    return evolve(result, all_focal_points=points, focal_points=points[:MOST_FOCAL_POINTS])
