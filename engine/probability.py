"""The cost of a whole grammar tree (eq. 4 to 7), whether the generator flew it or the parser found it."""

from collections.abc import Iterator, Sequence

from skygram.engine.account import Phrase
from skygram.engine.model import Model


def score(model: Model, root: Phrase) -> float:
    """The sum of the tree's rules, factors, terminals and departures from the script, in nats."""
    phrases = list(down_to_tokens(model, root))
    total = sum(item.cost for items in model.evidence(phrases).values() for item in items)
    interruptions = {(phrase.movers[0], phrase.end) for phrase in phrases if model.holds_script(phrase)}
    for phrase in phrases:
        if _is_leaf(model, phrase):
            total += _leaf_cost(model, phrase, (phrase.movers[0], phrase.end) in interruptions)
        elif phrase.rule:
            total += phrase.rule.cost
        if team := model.tables.symbols[phrase.symbol].team:
            total += model.team_cost(team, phrase.movers)
            leaves = [leaf for leaf in down_to_tokens(model, phrase) if _is_leaf(model, leaf)]
            total += _detours(model, phrase, leaves) * model.scene.parameters["detour_cost"]
    return total


def down_to_tokens(model: Model, root: Phrase) -> Iterator[Phrase]:
    """The phrases of a tree in time order, but not those inside a finished activity."""
    stack = [root]
    while stack:
        phrase = stack.pop()
        yield phrase
        if not model.is_token(phrase.symbol):
            stack += reversed(phrase.children)


def _is_leaf(model: Model, phrase: Phrase) -> bool:
    return model.is_token(phrase.symbol) or not phrase.children


def _leaf_cost(model: Model, leaf: Phrase, interrupted: bool) -> float:
    parameters, spans = model.scene.parameters, model.spans_of([leaf])
    if leaf.departure in ("skipped", "unseen"):
        return parameters["skip_cost" if leaf.departure == "skipped" else "unseen_cost"]
    if leaf.departure == "cut_short":
        at_end = leaf.end >= model.scene.tracks.ends[leaf.movers[0]]
        price = 0.0 if interrupted else parameters["unseen_cost" if at_end else "cut_short_cost"]
        return price + float(model.partial_cost(leaf.symbol, spans)[0])
    return float(model.token_cost(leaf.symbol, spans)[0]) if model.is_token(leaf.symbol) else 0.0


def _detours(model: Model, team: Phrase, leaves: Sequence[Phrase]) -> int:
    """How many stretches of the lead's track no leaf accounts for."""
    tracks, lead = model.scene.tracks, team.movers[0]
    ends = [tracks.begins[lead], *(leaf.end for leaf in leaves)]
    begins = [*(leaf.begin for leaf in leaves), tracks.ends[lead]]
    return sum(begin - end > tracks.step for end, begin in zip(ends, begins, strict=True))
