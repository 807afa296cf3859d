"""The compiler's passes, in order."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from attrs import evolve, frozen

from skygram.dsl import limits, soundness, syntax
from skygram.dsl.attributes import Attributes
from skygram.dsl.categories import Categories
from skygram.dsl.clauses import Clauses
from skygram.dsl.context import Context
from skygram.dsl.definitions import property_of, purpose_of, weight_of
from skygram.dsl.diagnostics import Diagnostics, GrammarError, suggest
from skygram.dsl.evidence import Evidence
from skygram.dsl.lexicon import Draft, DraftRule, Lexicon, spell
from skygram.dsl.missions import DraftMission, MissionReader
from skygram.dsl.parameters import Parameters, Setting
from skygram.dsl.reading import Source
from skygram.dsl.resolver import Resolver
from skygram.dsl.sources import Declared, Namespace, declared
from skygram.dsl.tabulation import Rows, digest, productive
from skygram.dsl.tactics import Tactics
from skygram.dsl.tracing import Trace
from skygram.engine.clauses import check_clauses
from skygram.engine.errors import InputError, Location
from skygram.engine.registry import Registry
from skygram.engine.tables import MEMBER, Clause, RuleTables, Symbol

N = TypeVar("N", bound=syntax.Node)
R = TypeVar("R")


@frozen
class Compilation:
    tables: RuleTables
    warnings: tuple[InputError, ...]
    trace: Trace
    """Complete only if `tracing` was asked for."""


def compile_sources(
    sources: Sequence[Source],
    registry: Registry,
    settings: Mapping[str, Setting] | None = None,
    *,
    tracing: bool = False,
) -> Compilation:
    """Compile files that have been read. A `GrammarError` lists everything that is wrong with them."""
    try:
        return _Compiler(sources, registry, settings or {}, tracing).run()
    except GrammarError as failure:
        # An installed plugin that did not load may be why a name is unknown.
        raise GrammarError([*registry.faults, *failure.errors]) from None
    except RecursionError:
        message = f"once its arguments are substituted, the grammar nests more than {limits.NESTING} levels deep"
        raise GrammarError([InputError(message, Location(sources[-1].name))]) from None


class _Compiler:
    def __init__(
        self, sources: Sequence[Source], registry: Registry, settings: Mapping[str, Setting], tracing: bool
    ) -> None:
        self._sources = sources
        self._diagnostics = diagnostics = Diagnostics()
        tactics = Namespace("tactic", declared(sources, syntax.Tactic), diagnostics)
        types = Namespace("type", declared(sources, syntax.Type), diagnostics)
        self._groups = Namespace("group", declared(sources, syntax.Group), diagnostics)
        self._missions = Namespace("mission", declared(sources, syntax.Mission), diagnostics)
        flown = [*tactics, *registry.tactics, *self._groups, *registry.kinematics]
        self._resolver = resolver = Resolver(registry, diagnostics, {"type": list(types), "tactic": flown}, tracing)
        resolver.parameters = parameters = Parameters(sources, settings, resolver)
        self._parameters = parameters.evaluate()
        self._attributes = Attributes(sources, types, resolver)
        slip = self._absent_cost = interrupt_cost = 0.0
        with diagnostics.recovering():
            slip, self._absent_cost = parameters.number("slip", 1.0), parameters.number("absent_cost")
            interrupt_cost = parameters.number("interrupt_cost")
        self._lexicon = Lexicon(diagnostics, tracing)
        self._categories = Categories(sources, self._lexicon, diagnostics)
        self._evidence = Evidence(sources, resolver, slip)
        self._tactics = Tactics(
            tactics, sources, self._lexicon, self._categories, resolver, self._evidence, interrupt_cost
        )

    def run(self) -> Compilation:
        diagnostics = self._diagnostics
        self._tactics.declare()
        self._each(declared(self._sources, syntax.Replacement), self._replacement)
        groups = self._each(self._groups.in_force(), self._group)
        start = self._each(declared(self._sources, syntax.Start)[-1:], self._start)
        missions = self._each([self._missions.find(name) for name in self._missions], self._mission)
        clauses = Clauses(self._shared_clauses(), (), None, self._resolver).compile()
        self._check_reviews()
        self._tactics.finish()
        diagnostics.raise_errors()
        self._tactics.adopt_plugins()

        with diagnostics.recovering():
            self._categories.close()
            soundness.check_replacements(self._lexicon.drafts)
        diagnostics.raise_errors()
        alive = productive(self._lexicon.drafts)
        self._check_derivable(alive, start, groups, missions)
        diagnostics.raise_errors()

        roots = [*start, *self._tactics.by_default.values(), *groups, *(mission.draft for mission in missions)]
        rows = Rows([*roots, *self._tactics.entries], alive)
        tables = self._tabulate(rows, start, groups, missions, clauses)
        for mission in missions:
            soundness.check_names(mission, tables, self._resolver.trusted, diagnostics)
        soundness.check_paths(tables, self._written_names(), diagnostics)
        soundness.check_categories(self._categories, roots, alive, diagnostics)
        soundness.check_sugar(self._categories, alive, diagnostics)
        with diagnostics.recovering():
            check_clauses(tables)
        diagnostics.raise_errors()
        return Compilation(tables, diagnostics.warnings, self._trace(rows, tables))

    def _trace(self, rows: Rows, tables: RuleTables) -> Trace:
        weights = self._tactics.weights.items()
        entries = {(rows.index[a], rows.index[b]): entry for (a, b), entry in weights if b in rows.index}
        return Trace(rows.decisions, self._evidence.origins(tables.symbols), entries)

    def _each(self, declarations: Sequence[Declared[N]], read: Callable[[Declared[N]], R]) -> list[R]:
        return self._diagnostics.each(declarations, lambda declaration: declaration.location, read)

    def _start(self, declaration: Declared[syntax.Start]) -> Draft:
        return self._categories.draft(
            self._categories.resolve(declaration.node.category, declaration.source, "sequence")
        )

    def _replacement(self, declaration: Declared[syntax.Replacement]) -> None:
        """`member` is replaced in the set layer, steps in the sequence layer, and a category in both."""
        node, source, categories = declaration.node, declaration.source, self._categories
        context, child = Context(source), node.child
        weight = self._resolver.number(node.weight, context) if node.weight else 1.0
        name = child.name if isinstance(child, syntax.Reference) and child.bare else ""
        if name == MEMBER:
            categories.enter(
                categories.resolve(node.parent, source, "set"), self._lexicon.terminal(MEMBER, "set"), weight
            )
            return
        parent = categories.resolve(node.parent, source, "sequence")
        script = self._tactics.lowering.script(child, context)
        flown = self._tactics.emitter(spell(parent), declaration.location).whole(script, "this replacement")
        self._tactics.entries.append(categories.enter(parent, flown, weight))
        if isinstance(child, syntax.Expression) and (isinstance(child, syntax.Operation) or name in categories.names):
            below, above = (categories.resolve(side, source, "set") for side in (child, node.parent))
            categories.enter(above, categories.draft(below), weight)
            categories.set_replacements += [(below, above, weight)] if weight else []

    def _group(self, declaration: Declared[syntax.Group]) -> Draft:
        node, source, categories = declaration.node, declaration.source, self._categories
        context = Context(source)
        members = property_of(node, "of", context)
        if members is None:
            raise InputError(f"the group '{node.name}' does not say what it is made of", hint="Write 'of CATEGORY'.")
        clauses: dict[bool, list[Any]] = {True: [], False: []}
        for item in node.each(syntax.Factor):
            with self._diagnostics.recovering(context.locate(item)):
                clauses[item.strength == "link"].append(self._evidence.read(item, context))
        links, factors = self._evidence.factors(clauses[True]), self._evidence.factors(clauses[False])
        entries = [categories.resolve(category, source, "set") for category in node.categories]
        symbol = Symbol(spell(entries[0]) if entries else node.name, "group", node.name, factors=factors, links=links)
        draft = self._lexicon.add(evolve(symbol, location=declaration.location, **purpose_of(node, context)), "set")
        draft.rules.append(DraftRule((categories.draft(categories.resolve(members, source, "set")),)))
        for category in entries:
            categories.enter(category, draft, weight_of(node, context, self._resolver))
        return draft

    def _mission(self, declaration: Declared[syntax.Mission]) -> DraftMission:
        reader = MissionReader(
            declaration, self._tactics, self._categories, self._resolver, self._attributes, self._absent_cost
        )
        return reader.read(self._clauses_of(declaration), self._shared_clauses())

    def _clauses_of(self, mission: Declared[syntax.Mission]) -> list[Declared[syntax.Clause]]:
        """A mission's own clauses and those of its reviews. Of two with one name, the later file's is kept."""
        clauses = []
        for source in self._sources:
            nodes = mission.node.each(syntax.Clause) if source is mission.source else []
            reviews = [review.node for review in declared([source], syntax.Review)]
            nodes += [clause for review in reviews if review.name == mission.node.name for clause in review.clauses]
            clauses += [Declared(source, node) for node in nodes]
        return clauses

    def _shared_clauses(self) -> list[Declared[syntax.Clause]]:
        return declared(self._sources, syntax.Clause)

    def _check_reviews(self) -> None:
        for review in declared(self._sources, syntax.Review):
            if review.node.name not in self._missions:
                message = f"there is no mission '{review.node.name}', so this review is not used"
                self._diagnostics.warn(message, review.location, suggest(review.node.name, self._missions))

    def _check_derivable(
        self, alive: set[Draft], start: list[Draft], groups: list[Draft], missions: list[DraftMission]
    ) -> None:
        needed = list(start)
        for mission in missions:
            needed += [tokens[0] for tokens in mission.tokens if alive.isdisjoint(tokens)] or [mission.draft]
        for draft in (*needed, *groups, *self._tactics.by_default.values()):
            if draft not in alive:
                reason, endless = soundness.why_underivable(draft, alive, self._categories)
                report = self._diagnostics.error if endless or draft in needed else self._diagnostics.warn
                kind = "tactic" if draft.symbol.kind == "stage" else draft.symbol.kind
                report(f"the {kind} '{draft.title}' cannot be derived: {reason}", draft.symbol.location)

    def _tabulate(
        self,
        rows: Rows,
        start: list[Draft],
        groups: list[Draft],
        missions: list[DraftMission],
        clauses: tuple[Clause, ...],
    ) -> RuleTables:
        tactics = self._tactics.by_default
        content: dict[str, Any] = {
            "symbols": tuple(draft.symbol for draft in rows.drafts),
            "sequence_rules": rows.binary_rules("sequence"),
            "set_rules": rows.binary_rules("set"),
            "replacement_rules": rows.replacement_rules(),
            "terminals": rows.terminals(),
            "activity": rows.index[start[0]] if start else None,
            "groups": tuple(rows.index[group] for group in groups if group in rows.index and group.symbol.links),
            "missions": {m.mission.name: evolve(m.mission, symbol=rows.index[m.draft]) for m in missions},
            "parameters": self._parameters,
            "types": self._attributes.of_types,
            "clauses": clauses,
            "tactics": {name: rows.index[draft] for name, draft in tactics.items() if draft in rows.index},
        }
        return RuleTables(**content, digest=digest(content))

    def _written_names(self) -> list[str]:
        bodies = [body for tactic in declared(self._sources, syntax.Tactic) for body in tactic.node.bodies]
        for mission in declared(self._sources, syntax.Mission):
            bodies += [team.body for team in mission.node.each(syntax.Team) if team.body]
        return [*self._resolver.known["tactic"], *syntax.labels(*bodies)]
