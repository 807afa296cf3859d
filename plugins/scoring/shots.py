"""The shot log, and the losses."""

import math
from collections import defaultdict

from skygram.engine.api import Event, Findings, Loss, Review, Shot


def list_shots(review: Review) -> Findings:
    shots = [_shot(review, launch) for launch in review.events("launch")]
    losses = [_loss(review, event) for event in losses_of(review)]
    return Findings(shots=tuple(shots), losses=tuple(losses))


def ends_of(review: Review, launch: Event) -> list[Event]:
    """The events that tell what became of a weapon."""

    def index() -> dict[str | None, list[Event]]:
        by_weapon: dict[str | None, list[Event]] = defaultdict(list)
        for event in review.events("kill", "hit", "miss", "impact"):
            if event.weapon:
                by_weapon[event.weapon].append(event)
        return dict(by_weapon)

    return review.derived("ends of weapons", index).get(launch.weapon, [])


def losses_of(review: Review) -> list[Event]:
    """One event for each asset that was lost, in time order. One that names a killer is preferred."""
    first: dict[int, Event] = {}
    for event in [*review.events("kill"), *review.events("loss")]:
        if event.target in review.row_of:
            first.setdefault(review.row_of[event.target], event)
    return sorted(first.values(), key=lambda event: event.time)


def model_of(review: Review, weapon: str | None) -> str | None:
    track = review.scene.track(weapon)
    return track.properties.get("Name", track.name) if track else None


def _shot(review: Review, launch: Event) -> Shot:
    ends = ends_of(review, launch)
    start, aim = (review.scene.position_of(id, launch.time) for id in (launch.source, launch.target))
    reach = round(math.dist(start, aim)) if start and aim else None
    weapon = model_of(review, launch.weapon)
    end = min((event.time for event in ends), default=None)
    for result in ("kill", "hit"):
        if struck := [event.target for event in ends if event.kind == result]:
            target = launch.target if launch.target in struck else struck[0]
            return Shot(launch.time, launch.source, target, weapon, reach, result, end, launch.weapon)
    return Shot(
        launch.time, launch.source, launch.target, weapon, reach, "miss" if ends else "unknown", end, launch.weapon
    )


def _loss(review: Review, event: Event) -> Loss:
    track = review.assets[review.row_of[event.target]].track
    return Loss(event.time, track.id, track.side, track.kind, event.source, model_of(review, event.weapon))
