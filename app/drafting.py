"""Drafting a plan from a recording, for its user to correct."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator

from skygram.debriefing import Debrief, score
from skygram.engine.expressions import names
from skygram.engine.formats import Reading
from skygram.engine.plan import Plan
from skygram.engine.scoring import Flight
from skygram.engine.tables import Mission
from skygram.grammars import GrammarLike
from skygram.parsing import analyse
from skygram.plans import plan_text
from skygram.plans.roles import patterns_for
from skygram.plans.times import written
from skygram.recordings import Inputs

MARGIN = 180
"""A suggested window reaches this many seconds either side of the hit that suggests it."""
MOST_FLIGHTS = 40


def draft_plan(
    recording: Inputs,
    grammar: GrammarLike = None,
    *,
    side: str = "blue",
    reading: Reading | None = None,
    plugins: Iterable[object] = (),
) -> str:
    """A plan as TOML, with the mission, roles and places that the parser finds.

    What a recording cannot show, such as the briefed time on target, is left as a comment to fill in. A window
    drawn round what happened would always be met.
    """
    result = score(analyse(recording, grammar, plan=Plan(side=side.lower()), reading=reading, plugins=plugins))
    review, mission = result.review, result.review.mission
    own = {id for asset in review.own.assets for id in asset.ids}
    roles = {name: ids for name, ids in result.roles.items() if own.issuperset(ids)}
    plan = Plan(result.mission, result.side or side, roles, result.places)
    remarks = {
        "": ["A draft, from what the aircraft did. Correct it to what was briefed."],
        "roles": list(_on_roles(result, plan)),
        "places": list(_on_places(result, mission)),
        "windows": list(_on_windows(result, mission)),
    }
    if mission is None:
        remarks[""].append("No mission was recognised. Name one with --grammar to have its roles guessed.")
    elif result.situation.trees[0].mission is None:
        remarks[""].append(f"The flying does not look like '{mission.name}', so nothing could be guessed.")
    return plan_text(plan, result.scene.recording, remarks)


def _on_roles(result: Debrief, plan: Plan) -> Iterator[str]:
    mission, recording = result.review.mission, result.scene.recording
    teams = [team for team in mission.teams if team.side == "blue"] if mission else []
    for role in dict.fromkeys(team.role or team.name for team in teams):
        if role not in plan.roles:
            yield f'{role} = ["..."]'
    flights = [flight for flight in result.flights if flight.side == result.side]
    if flights:
        yield "The flights, to check the roles against:"
    for flight in flights[:MOST_FLIGHTS]:
        patterns = json.dumps(patterns_for(flight.assets, recording, plan.side), ensure_ascii=False)
        yield f"{patterns}: {_description(result, flight)}"


def _description(result: Debrief, flight: Flight) -> str:
    review = result.review
    members = [review.assets[row] for row in {review.row_of[id] for id in flight.assets}]
    models = Counter(asset.track.properties.get("Name", "aircraft") for asset in members)
    targets = [result.scene.track(shot.target) for shot in result.shots if shot.shooter in flight.assets]
    aims = Counter(target.properties.get("Name", target.kind) for target in targets if target)
    shots = ", ".join(f"{count} at {name}" for name, count in aims.items()) or "none"
    return f"{', '.join(f'{count} {model}' for model, count in models.items())}; shots: {shots}"


def _on_places(result: Debrief, mission: Mission | None) -> Iterator[str]:
    form = "lat = ..., lon = ..." if result.scene.recording.geographic else "x_m = ..., y_m = ..."
    for name in _places_scored(mission):
        if name not in result.places:
            yield f"{name} = {{ {form} }}"


def _places_scored(mission: Mission | None) -> list[str]:
    """A mission's other places only tell the simulator where to fly."""
    clauses = mission.clauses if mission else ()
    formulas = [formula for clause in clauses for formula in (clause.formula, *clause.attributes.values()) if formula]
    return sorted({name.name for formula in formulas for name in names(formula) if name.sort == "place"})


def _on_windows(result: Debrief, mission: Mission | None) -> Iterator[str]:
    review, recording = result.review, result.scene.recording
    ground = {asset.track.id for asset in review.assets if not asset.movers}
    hits = [shot.end for shot in result.shots if shot.end and shot.target in ground and shot.result in ("kill", "hit")]
    centre = round(hits[-1] if hits else (recording.begin + recording.end) / 2)
    for name in mission.windows if mission else ():
        yield f"{name} = [{written(centre - MARGIN, recording)}, {written(centre + MARGIN, recording)}]"
        yield "Enter the briefed times, and remove the #."
