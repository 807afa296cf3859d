"""The features by which the parser recognises an action or a trigger. Each is true of a span that ends in one."""

from collections.abc import Callable, Sequence

import numpy as np

from skygram.engine.api import Event, Floats, Function, Spans
from skygram.plugins.behaviour import combat, triggers
from skygram.plugins.behaviour.forces import NEUTRAL, Who

_LAG = 90.0
"""A team answers a call or a loss within this many seconds."""
_REFLEX = 25.0
"""A team turns away from a shot, or from its own release, within this many."""
_SLACK = 10.0
"""By which a cut between stages may come before its cause."""
_MARGIN = 1.3
"""By which a range may exceed the one that a trigger names."""


def call(spans: Spans, word: str) -> Floats:
    calls = [event for event in spans.scene.events if event.kind == "call"]
    if not calls:
        return _unknown(spans)
    return _follows(spans, [event for event in calls if word.lower() in (event.text or "").lower()])


def fired_upon(spans: Spans) -> Floats:
    return _team_events(spans, ("launch",), lambda event: event.target)


def release(spans: Spans, store: str, at: str, count: float) -> Floats:
    """The team launches something that comes down on the ground, if the recording holds weapons at all."""
    on_ground = {event.weapon for event in spans.scene.events if event.kind == "impact"}
    return _team_events(spans, ("launch",), lambda event: event.source if event.weapon in on_ground else None)


def loss(spans: Spans, of: Who, over: float) -> Floats:
    """A loss on the team's side, since roles are not known until the parse is."""
    tracks = spans.tracks
    losses = [(e, tracks.mover_of(e.target, e.time)) for e in spans.scene.events if e.kind in ("kill", "loss")]

    def measure(own: Spans, team: tuple[int, ...]) -> Floats:
        side = tracks.movers[team[0]].side
        return _follows(
            own, [event for event, mover in losses if mover is not None and tracks.movers[mover].side == side]
        )

    return spans.by_team(measure)


def incursion(spans: Spans, within: float) -> Floats:
    tracks = spans.tracks

    def measure(own: Spans, team: tuple[int, ...]) -> Floats:
        side = tracks.movers[team[0]].side
        if side is None:
            return _unknown(own)
        ends, rows = np.unique(own.last, return_inverse=True)
        time, near = tracks.time[ends], np.zeros(len(ends), bool)
        for other, mover in enumerate(tracks.movers):
            if mover.side not in (side, None, NEUTRAL):
                at = tracks.sample_at(other, time)
                distance = np.hypot(tracks.x[at] - tracks.x[ends], tracks.y[at] - tracks.y[ends])
                near |= (distance <= within * _MARGIN) & (np.abs(tracks.time[at] - time) <= _SLACK)
        return near[rows].astype(float)

    return spans.by_team(measure)


def reaching(spans: Spans, place: str, within: float) -> Floats:
    if place not in spans.places:
        return _unknown(spans)
    (x, y), tracks = spans.places[place], spans.tracks
    return (np.hypot(tracks.x[spans.last] - x, tracks.y[spans.last] - y) <= within * _MARGIN).astype(float)


def _team_events(spans: Spans, kinds: Sequence[str], whose: Callable[[Event], str | None]) -> Floats:
    events = [event for event in spans.scene.events if event.kind in kinds]
    if not events:
        return _unknown(spans)
    movers = [spans.tracks.mover_of(whose(event), event.time) for event in events]
    return spans.by_team(
        lambda own, team: _follows(own, [e for e, m in zip(events, movers, strict=True) if m in team], _REFLEX)
    )


def _follows(spans: Spans, events: Sequence[Event], lag: float = _LAG) -> Floats:
    times, end = np.sort([event.time for event in events]), spans.tracks.time[spans.last]
    return (times.searchsorted(end + _SLACK) > times.searchsorted(end - lag)).astype(float)


def _unknown(spans: Spans) -> Floats:
    return np.full(len(spans), np.nan)


_MEASURES: dict[str, Callable[..., Floats]] = {
    measure.__name__: measure for measure in (call, fired_upon, release, loss, incursion, reaching)
}

FUNCTIONS = tuple(
    Function(deed.name, "feature", _MEASURES[deed.name], parameters=deed.parameters, contextual=deed.name != "reaching")
    for deed in (*triggers.FUNCTIONS, *combat.FUNCTIONS)
    if deed.name in _MEASURES
)
