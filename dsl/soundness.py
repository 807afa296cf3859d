"""Faults that only the finished lexicon shows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from attrs import astuple

from skygram.dsl.categories import Categories
from skygram.dsl.diagnostics import Diagnostics, suggest
from skygram.dsl.lexicon import Draft, Functor, spell
from skygram.dsl.missions import DraftMission
from skygram.dsl.tabulation import Rows
from skygram.engine.errors import InputError, Location, did_you_mean
from skygram.engine.expressions import Expression, Name, calls, names
from skygram.engine.tables import RuleTables, Symbol


def check_replacements(drafts: Sequence[Draft]) -> None:
    """Refuse a symbol that can be replaced by itself: it would give every parse endless rivals."""
    graph = {draft: [rule.children[0] for rule in draft.all_rules if len(rule.children) == 1] for draft in drafts}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        cycle: list[Draft] = error.args[1][:0:-1]
        named = [draft for draft in cycle if "." not in draft.title] or cycle
        first = named.index(min(named, key=lambda draft: astuple(draft.symbol.location or Location(""))))
        named = named[first:] + named[:first]
        path = " -> ".join(draft.title for draft in (*named, named[0]))
        hint = "Each time round, something else must be flown."
        raise InputError(
            f"'{named[0].title}' can be replaced by itself: {path}", named[0].symbol.location, hint
        ) from None


def why_underivable(draft: Draft, alive: set[Draft], categories: Categories) -> tuple[str, bool]:
    """The reason, and whether it is a recursion with no way out."""
    unapplied = {functor.result: functor for functor in categories.unapplied}
    trail: list[Draft] = []
    while draft not in trail:
        trail.append(draft)
        script = [rule for rule in draft.all_rules if rule.use == "script"]
        if not script:
            if functor := unapplied.get(draft.original or draft):
                return _unapplied(functor, draft), False
            return f"no entry or combinator gives the category {draft.title}", False
        draft = next(child for child in script[0].children if child not in alive)
    loop = [link.title for link in trail[trail.index(draft) :] if link.symbol.kind == "stage"]
    if loop:
        return f"'{loop[0]}' calls itself with no way to end", True
    return f"the category {draft.title} can only be made from itself", False


def _unapplied(functor: Functor, result: Draft) -> str:
    return f"no {result.layer} combinator applies {spell(functor)} to {spell(functor.argument)}"


def check_sugar(categories: Categories, alive: set[Draft], diagnostics: Diagnostics) -> None:
    """Warn where a missing combinator leaves a body with fewer readings than it is written with."""
    for functor in categories.unapplied:
        if isinstance(result := functor.result, Draft) and result in alive:
            diagnostics.warn(f"part of this cannot be derived: {_unapplied(functor, result)}", result.symbol.location)


def check_categories(
    categories: Categories, roots: Sequence[Draft], alive: set[Draft], diagnostics: Diagnostics
) -> None:
    """Warn of categories that are never used, that cannot be derived, or that lead to nothing that is flown."""
    layers: dict[Location, list[Draft]] = {}
    for (declaration, _), draft in categories.atoms.items():
        layers.setdefault(declaration.location, []).append(draft)
    for name in categories.names:
        location = categories.names.versions(name)[0].location
        drafts = layers.get(location, [])
        if not drafts:
            diagnostics.warn(f"the category '{name}' is never used", location)
        elif alive.isdisjoint(drafts) and categories.switched_off.isdisjoint(drafts):
            reason, _ = why_underivable(max(drafts, key=lambda draft: len(draft.rules)), alive, categories)
            diagnostics.warn(f"the category '{name}' cannot be derived: {reason}", location)
    reached = {draft.original or draft for draft in Rows(roots, alive).drafts}
    spent = {entry for category, entry in categories.entries if category in reached}
    for category, entry in categories.entries:
        if entry.symbol.kind == "stage" and entry in alive and entry not in spent:
            message = f"no mission, tactic or start category reaches '{entry.title}' as {category.title}"
            diagnostics.warn(message, entry.symbol.location, "Is a slash the wrong way round, or a category missing?")


def expressions_of(symbol: Symbol) -> Iterator[Expression]:
    yield from (factor.subject for factor in (*symbol.factors, *symbol.links))
    yield from (*symbol.first, *symbol.last)
    if symbol.trigger:
        yield symbol.trigger


def check_names(
    mission: DraftMission, tables: RuleTables, first_uses: Mapping[Name, Location | None], diagnostics: Diagnostics
) -> None:
    """A mission must declare each place, role and window that its tactics name."""
    title = mission.mission.name
    for number in tables.below(tables.missions[title].symbol):
        for name in (name for expression in expressions_of(tables.symbols[number]) for name in names(expression)):
            known = mission.names.get(name.sort)
            if known is not None and name.name not in known:
                hint = suggest(name.name, known, f"Declare it in '{title}', or pass one of its own as an argument.")
                location = first_uses.get(name) or tables.symbols[number].location
                diagnostics.error(f"the mission '{title}' has no {name.sort} '{name.name}'", location, hint)


def check_paths(tables: RuleTables, written: Iterable[str], diagnostics: Diagnostics) -> None:
    """Each name in `team.stage.feature` must lie below the one before. One that parameters leave out is let pass."""
    known = set(written)
    for number, symbol in enumerate(tables.symbols):
        for factor in symbol.factors:
            for path in (call.of for call in calls(factor.subject) if call.of):
                if fault := _broken_link(tables, number, path):
                    name, offered = fault
                    report = diagnostics.warn if name in known else diagnostics.error
                    report(
                        f"nothing that is flown here is called '{name}'", factor.location, did_you_mean(name, offered)
                    )


def _broken_link(tables: RuleTables, start: int, path: Sequence[str]) -> tuple[str, set[str]] | None:
    found = [start]
    for name in path:
        below = {number: (tables.symbols[number].name, tables.symbols[number].label) for number in tables.below(*found)}
        found = [number for number, titles in below.items() if name in titles]
        if not found:
            return name, {title for titles in below.values() for title in titles if title}
    return None
