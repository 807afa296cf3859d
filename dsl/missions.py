"""Missions: their places, windows, teams and clauses."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from attrs import evolve, frozen

from skygram.dsl import syntax
from skygram.dsl.attributes import Attributes
from skygram.dsl.categories import Categories
from skygram.dsl.clauses import Clauses
from skygram.dsl.context import Context
from skygram.dsl.definitions import purpose_of, weight_of
from skygram.dsl.lexicon import Category, Draft, DraftRule, spell
from skygram.dsl.resolver import Resolver
from skygram.dsl.sources import Declared
from skygram.dsl.sugar import Piece
from skygram.dsl.tactics import Tactics
from skygram.dsl.teams import Flight, Token, categories_flown, combine, read_team, role_of
from skygram.engine.errors import InputError
from skygram.engine.expressions import Expression, names
from skygram.engine.script import Part, Step, Then
from skygram.engine.tables import PLAIN, Mission, Place, Symbol
from skygram.engine.units import LENGTH


@frozen(eq=False)
class DraftMission:
    mission: Mission
    """Complete but for the number of its symbol."""
    draft: Draft
    tokens: Sequence[Sequence[Draft]]
    """The symbols of each team that flies."""
    names: dict[str, list[str]]
    """Its places, roles and windows."""


class MissionReader:
    def __init__(
        self,
        declaration: Declared[syntax.Mission],
        tactics: Tactics,
        categories: Categories,
        resolver: Resolver,
        attributes: Attributes,
        absent_cost: float,
    ) -> None:
        self._node, self._tactics, self._categories, self._resolver = declaration.node, tactics, categories, resolver
        self._attributes, self._absent_cost = attributes, absent_cost
        self._emitter = tactics.emitter(declaration.node.name, declaration.location)
        self._sugar = evolve(self._emitter.sugar, layer="set")
        self._names = _declared_names(declaration, resolver)
        self._context = Context(declaration.source, mission=self._names)
        self._tokens: list[list[Draft]] = []

    def read(
        self, reviews: Sequence[Declared[syntax.Clause]], shared: Sequence[Declared[syntax.Clause]]
    ) -> DraftMission:
        node, context, resolver = self._node, self._context, self._resolver
        clauses = Clauses(reviews, shared, self._names, resolver).compile()
        places = resolver.diagnostics.each(node.each(syntax.Place), context.locate, self._place)
        with resolver.diagnostics.recovering(self._sugar.location):
            _check_placing(places)
        windows = dict(resolver.diagnostics.each(node.each(syntax.Window), context.locate, self._window))
        teams = resolver.diagnostics.each(node.each(syntax.Team), context.locate, self._team)
        flights = [flight for flight in teams if flight.node.body and flight.team.chance]
        goals = [self._categories.resolve(category, context.source, "set") for category in node.categories]
        category = spell(goals[0]) if goals else node.name
        symbol = Symbol(category, "mission", node.name, location=self._sugar.location, **purpose_of(node, context))
        draft = self._sugar.lexicon.add(self._emitter.annotated(symbol, self._extras(flights)), "set")
        if len(teams) == len(node.each(syntax.Team)):
            draft.rules.append(DraftRule((self._bring_together(goals, flights),)))
        weight = weight_of(node, context, resolver)
        mission = Mission(node.name, 0, tuple(places), tuple(f.team for f in teams), windows, clauses, weight)
        return DraftMission(mission, draft, self._tokens, self._names)

    def _place(self, node: syntax.Place) -> Place:
        resolver, context = self._resolver, self._context
        position = resolver.typed(node.position, context.calling("position"), "place") if node.position else None
        finder = resolver.call(node.finder, context, "finder") if node.finder else None
        radius = resolver.number(node.radius, context, LENGTH) if node.radius else 0.0
        return Place(node.name, position.expression if position else None, finder, radius)

    def _window(self, node: syntax.Window) -> tuple[str, Expression | None]:
        if node.value is None:
            return node.name, None
        return node.name, self._resolver.known_value(node.value, self._context.calling("position")).expression

    def _team(self, node: syntax.Team) -> Flight:
        self._tactics.check_steps([node.body] if node.body else [], self._context)
        return read_team(node, self._context, self._resolver, self._attributes, self._absent_cost)

    def _extras(self, flights: Sequence[Flight]) -> Part:
        """The mission's own factors and actions. A factor on a team that is left out goes with it."""
        if handlers := self._node.each(syntax.Handler):
            hint = "Put it in a tactic, or in a block after the step that it interrupts."
            raise InputError("a mission as a whole cannot be interrupted", self._context.locate(handlers[0]), hint)
        outline = Then(*(Part(Step(PLAIN), label=flight.team.name) for flight in flights))
        teams = [team.name for team in self._node.each(syntax.Team) if team.body]
        return self._tactics.lowering.part(outline, self._node.items, self._context, teams)

    def _bring_together(self, goals: Sequence[Category], flights: Sequence[Flight]) -> Draft:
        if not flights:
            raise InputError(f"no team of '{self._node.name}' flies", hint="Write 'team NAME : 2 TYPE flies TACTIC'.")
        combined, chained = [], []
        for flight in flights:
            if entries := self._entries(flight) if goals else []:
                combined.append((flight, entries))
                self._tokens.append([entry.draft for entry in entries])
            else:
                self._tokens.append([self._token(flight)])
                chained.append(Piece(self._tokens[-1][0], flight.present, flight.absent))
        core = [combine(goals, combined, self._categories, self._sugar)] if goals else []
        draft = self._sugar.chain([*core, *chained]).draft
        assert draft is not None, "some team flies"
        return draft

    def _entries(self, flight: Flight) -> list[Token]:
        """A token for each category that a team may fly."""
        assert flight.node.body is not None
        entries, categories, source = [], self._categories, self._context.source
        for node, weight in categories_flown(flight.node.body, categories, self._context, self._resolver):
            category = categories.resolve(node, source, "set")
            flown = categories.draft(categories.resolve(node, source, "sequence"))
            entries.append(Token(category, self._team_symbol(flight, spell(category), flown), weight))
        return entries

    def _token(self, flight: Flight) -> Draft:
        assert flight.node.body is not None
        name, location = flight.team.name, self._context.locate(flight.node)
        flown = self._sugar.lexicon.terminal(PLAIN)
        with self._resolver.diagnostics.recovering(location):
            script = self._tactics.lowering.script(flight.node.body, self._context)
            flown = self._tactics.emitter(name, location).whole(script, f"the team '{name}'")
        return self._team_symbol(flight, name, flown)

    def _team_symbol(self, flight: Flight, category: str, flown: Draft) -> Draft:
        name, location = flight.team.name, self._context.locate(flight.node)
        draft = self._sugar.lexicon.add(
            Symbol(category, "team", name, name, team=flight.team, location=location), "set"
        )
        draft.rules.append(DraftRule((flown,)))
        return draft


def _check_placing(places: Sequence[Place]) -> None:
    graph = {
        place.name: [name.name for name in names(place.position) if name.sort == "place"]
        for place in places
        if place.position
    }
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        raise InputError(f"places are located from each other: {' -> '.join(reversed(error.args[1]))}") from None


def _declared_names(declaration: Declared[syntax.Mission], resolver: Resolver) -> dict[str, list[str]]:
    node, context = declaration.node, Context(declaration.source)
    found: dict[str, list[str]] = {}
    for sort, kind in (("place", syntax.Place), ("window", syntax.Window), ("role", syntax.Team)):
        found[sort] = []
        for item in node.each(kind):
            if item.name in found[sort]:
                resolver.diagnostics.error(f"'{item.name}' is declared twice in '{node.name}'", context.locate(item))
            found[sort].append(item.name)
    for team in node.each(syntax.Team):
        with resolver.diagnostics.recovering():
            found["role"].append(role_of(team, context, resolver))
    return found
