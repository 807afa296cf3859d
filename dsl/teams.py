"""A mission's teams, and the set rules that bring them together."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple, cast

from attrs import frozen

from skygram.dsl import limits, syntax
from skygram.dsl.attributes import TEAM_FIELDS, Attributes, unique_attributes
from skygram.dsl.categories import Categories
from skygram.dsl.combinators import Closure, Item
from skygram.dsl.context import Context
from skygram.dsl.lexicon import NEVER, SURE, Category, Draft, DraftRule, Odds, spell
from skygram.dsl.resolver import Resolver
from skygram.dsl.sugar import Piece, Sugar
from skygram.dsl.values import counts_of
from skygram.engine.errors import InputError
from skygram.engine.expressions import Name
from skygram.engine.tables import Symbol, Team


@frozen(eq=False)
class Flight:
    """A team that flies something, and how likely it is to be there."""

    node: syntax.Team
    team: Team
    absent: Odds

    @property
    def present(self) -> Odds:
        return Odds.of(self.team.chance)


class Token(NamedTuple):
    """A team as a token of the set layer, under one of the categories that it may fly."""

    category: Category
    draft: Draft
    weight: float


def role_of(node: syntax.Team, context: Context, resolver: Resolver) -> str:
    role = unique_attributes(node.attributes, context.source).get("role")
    return _text(role.value, context, resolver) if role else node.name


def _text(node: syntax.Expression, context: Context, resolver: Resolver) -> str:
    value = resolver.typed(node, context.calling(None), "text")
    if not isinstance(value.constant, str):
        raise value.refuse(f"expected one name, but '{value.text}' is not")
    return value.constant


def read_team(node: syntax.Team, context: Context, resolver: Resolver, known: Attributes, absent_cost: float) -> Flight:
    block = unique_attributes(node.attributes, context.source)
    (least, most), kind = _counted(node.members, context, resolver)
    fields: dict[str, Any] = {"role": role_of(node, context, resolver)}
    if side := block.get("side"):
        fields["side"] = _text(side.value, context, resolver)
    chance = resolver.chance(block["chance"].value, context) if "chance" in block else 1.0
    if least == 0:
        least, chance = min(most, 1), chance * most / (most + 1)
    required = "required" in block and resolver.truth(block["required"].value, context)
    attributes = {}
    for key, item in block.items():
        if key not in TEAM_FIELDS:
            with resolver.diagnostics.recovering():
                attributes[key] = known.of_team(item, context)
    team = Team(
        node.name, least, most, kind, _stores(node, context, resolver), chance=chance, attributes=attributes, **fields
    )
    return Flight(node, team, Odds(1 - chance) if chance < 1 else NEVER if required else Odds(0.0, absent_cost))


def _stores(node: syntax.Team, context: Context, resolver: Resolver) -> tuple[tuple[int, str], ...]:
    stores = []
    for store in node.stores:
        (least, most), kind = _counted(store, context, resolver)
        if least != most:
            raise InputError("a count of stores is one number, not a range", context.locate(store[0]))
        stores += [(most, kind)] if most else []
    return tuple(stores)


def _counted(
    counted: tuple[syntax.Expression, syntax.Reference], context: Context, resolver: Resolver
) -> tuple[tuple[int, int], str]:
    count = resolver.known_value(counted[0], context)
    if counts_of(count)[1] > limits.MEMBERS:
        raise count.refuse(f"a count may be at most {limits.MEMBERS:,}")
    kind = resolver.typed(counted[1], context, "type")
    if not isinstance(kind.expression, Name):
        raise kind.refuse(f"expected one type, but '{kind.text}' is not")
    return counts_of(count), kind.expression.name


def categories_flown(
    body: syntax.Body, categories: Categories, context: Context, resolver: Resolver
) -> list[tuple[syntax.Expression, float]]:
    """The categories of a body that is nothing but a choice among them, with their weights."""
    while isinstance(body, syntax.Sequence) and len(body.parts) == 1:
        body = body.parts[0]
    options, weights = (body.options, body.weights) if isinstance(body, syntax.Choice) else ((body,), (None,))
    for option in options:
        named = isinstance(option, syntax.Reference) and option.bare and option.name in categories.names
        if not (named or isinstance(option, syntax.Operation)):
            return []
    numbers = [resolver.number(weight, context) if weight else 1.0 for weight in weights]
    return [(cast(syntax.Expression, o), n / sum(numbers)) for o, n in zip(options, numbers, strict=True) if n]


def combine(
    goals: Sequence[Category],
    flights: Sequence[tuple[Flight, Sequence[Token]]],
    categories: Categories,
    sugar: Sugar,
) -> Piece:
    """Derive any of the goals from the teams' tokens, using each team at most once."""
    drafts: dict[Item, Draft] = {}

    def draft_of(item: Item) -> Draft:
        if item not in drafts:
            drafts[item] = sugar.lexicon.add(Symbol(spell(item.category), location=sugar.location), "set")
        return drafts[item]

    for bit, (_, tokens) in enumerate(flights):
        for category, draft, weight in tokens:
            draft_of(Item(category, 1 << bit)).rules.append(DraftRule((draft,), weight))
    closure = Closure(sugar.lexicon, categories.of_layer("set"), draft_of)
    closure.close(list(drafts), categories.set_replacements)
    ways = []
    for goal in goals:
        for teams in closure.items.get(goal, ()):
            each = (flight.present if teams >> bit & 1 else flight.absent for bit, (flight, _) in enumerate(flights))
            ways.append((drafts[Item(goal, teams)], reduce(Odds.both, each, SURE)))
    if not any(odds.chance for _, odds in ways):
        offered = "; ".join(f"{f.team.name}: {' or '.join(spell(t.category) for t in tokens)}" for f, tokens in flights)
        raise InputError(
            f"the set combinators cannot derive {' or '.join(map(spell, goals))} from the teams of '{sugar.owner}'",
            hint=f"Every team that is sure to fly must be used. They fly: {offered or 'no category'}.",
        )
    # The mission's category must be derived, so its teams are never all missing.
    piece = sugar.alternatives([way for way in ways if way[1].possible], NEVER)
    return Piece(piece.draft)
