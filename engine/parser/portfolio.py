"""The portfolio (§8.3): the few likeliest accounts that a user would tell apart, and each node's confidence.

The readings of a scene differ in a number of doubts, taken to be independent: whether this was an orbit, whether
those two were a formation, which mission it was. Readings that only move a boundary are one reading.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np
from attrs import evolve, frozen

from skygram.engine.account import Account, Phrase
from skygram.engine.model import Model
from skygram.engine.parser.activities import Activities, Activity, is_usual, usual
from skygram.engine.parser.groups import Group
from skygram.engine.parser.missions import Casting

Edit: TypeAlias = Callable[[Account], Account]

_NEGLIGIBLE = 4.0
"""A reading that costs this many nats more than the best is left out."""


@frozen(eq=False)
class Reading:
    account: Account
    probability: float
    cost: float


@frozen(eq=False)
class _Doubt:
    """Mutually exclusive alternatives to the best reading, each with its extra cost, cheapest first."""

    options: Sequence[tuple[float, Edit]]


def confidence(margin: float) -> float:
    return 1 / (1 + math.exp(-max(margin, -30.0)))


def chances_of(castings: Sequence[Casting | None]) -> list[float]:
    costs = np.array([casting.cost if casting else 0.0 for casting in castings])
    odds = np.exp(costs.min() - costs)
    return (odds / odds.sum()).tolist()


def readings(
    model: Model, activities: Activities, groups: Sequence[Group], castings: Sequence[Casting | None], most: int
) -> list[Reading]:
    """`castings` are the rival missions, best first, with None for no mission at all."""
    costs = np.array([casting.cost if casting else 0.0 for casting in castings])
    chances: dict[Hashable, float] = defaultdict(float)
    for casting, chance in zip(castings, chances_of(castings), strict=True):
        for phrase in casting.phrase.walk() if casting else ():
            if claim := _claim(model, casting, phrase):
                chances[claim] += chance
    missions = [partial(_with_mission, model, casting, chances) for casting in castings]
    best = missions[0](
        Account(
            model.segmentation.by_mover(),
            tuple(tuple(_rated(model, activity) for activity in found) for found in activities.found),
            tuple(evolve(group.phrase, confidence=confidence(group.margin)) for group in groups),
        )
    )
    doubts = [
        _Doubt(list(zip((costs[1:] - costs[0]).tolist(), missions[1:], strict=True))),
        *_activity_doubts(model, activities),
        *(
            _Doubt([(group.margin, partial(_without_group, phrase))])
            for group, phrase in zip(groups, best.groups, strict=True)
        ),
    ]
    cost = costs[0] + sum(a.cost for found in activities.found for a in found) + sum(group.cost for group in groups)
    chance = math.prod(1 / (1 + sum(math.exp(-extra) for extra, _ in doubt.options)) for doubt in doubts)
    found = []
    for extra, edits in _cheapest([doubt for doubt in doubts if doubt.options], most):
        account = best
        for edit in edits:
            account = edit(account)
        found.append(Reading(account, chance * math.exp(-extra), float(cost + extra)))
    return found


def _cheapest(doubts: Sequence[_Doubt], most: int) -> Iterator[tuple[float, list[Edit]]]:
    """The cheapest choices of at most one alternative from each doubt."""
    doubts = heapq.nsmallest(most, doubts, key=lambda doubt: doubt.options[0][0])
    choices: list[tuple[float, list[Edit]]] = [(0.0, [])]
    for doubt in doubts:
        choices += [(cost + extra, [*edits, edit]) for cost, edits in choices for extra, edit in doubt.options[:most]]
        choices = heapq.nsmallest(most, choices, key=lambda choice: choice[0])
    return (choice for choice in choices if choice[0] < _NEGLIGIBLE)


def _rated(model: Model, activity: Activity) -> Phrase:
    sure = is_usual(model, activity.phrase)
    return activity.phrase if sure else evolve(activity.phrase, confidence=confidence(-activity.cost))


def _activity_doubts(model: Model, activities: Activities) -> Iterator[_Doubt]:
    """Wingmen who do the same thing raise one doubt, which is as small as the surest of them makes it."""
    found = [a for mover in activities.found for a in mover if not is_usual(model, a.phrase)]
    episodes: dict[tuple[int, int, int], list[Activity]] = {}
    for activity in (*found, *activities.rivals):
        phrase = activity.phrase
        middle = int(model.scene.tracks.sample_at(phrase.movers[0], (phrase.begin + phrase.end) / 2))
        formation = int(model.company[middle]) if model.company is not None else -1
        episodes.setdefault((phrase.symbol, formation, middle if formation < 0 else 0), []).append(activity)
    for episode in episodes.values():
        surest = min(episode, key=lambda activity: activity.cost)
        if surest.cost > 0:
            yield _Doubt([(surest.cost, partial(_with_activities, model, episode))])
        else:
            yield _Doubt([(-surest.cost, partial(_without_activities, model, episode))])


def _claim(model: Model, casting: Casting | None, phrase: Phrase) -> Hashable:
    """What a mission's or a team's node asserts. Rival castings that assert the same pool their probability."""
    symbol = model.tables.symbols[phrase.symbol]
    if casting is None or symbol.kind not in ("mission", "team"):
        return None
    return (casting.mission.name, symbol.team.role, phrase.movers) if symbol.team else casting.mission.name


def _with_mission(
    model: Model, casting: Casting | None, chances: Mapping[Hashable, float], account: Account
) -> Account:
    def rated(phrase: Phrase) -> Phrase:
        is_team = model.tables.symbols[phrase.symbol].team is not None
        children = phrase.children if is_team else tuple(map(rated, phrase.children))
        return evolve(phrase, children=children, confidence=chances.get(_claim(model, casting, phrase), 1.0))

    if casting is None:
        return evolve(account, mission=None, places={})
    return evolve(account, mission=rated(casting.phrase), places=casting.places)


def _without_group(group: Phrase, account: Account) -> Account:
    return evolve(account, groups=tuple(other for other in account.groups if other is not group))


def _with_activities(model: Model, episode: Sequence[Activity], account: Account) -> Account:
    for activity in episode:
        account = _overlay(account, _rated(model, activity))
    return account


def _without_activities(model: Model, episode: Sequence[Activity], account: Account) -> Account:
    for activity in episode:
        account = _overlay(account, usual(model, activity.phrase))
    return account


def _overlay(account: Account, phrase: Phrase) -> Account:
    """The account with this activity in place of whatever its mover did over the same time."""
    (mover,) = phrase.movers
    old = account.activities[mover]
    before = [evolve(p, end=min(p.end, phrase.begin)) for p in old if p.begin < phrase.begin]
    after = [evolve(p, begin=max(p.begin, phrase.end)) for p in old if p.end > phrase.end]
    activities = (*account.activities[:mover], (*before, phrase, *after), *account.activities[mover + 1 :])
    return evolve(account, activities=activities)
