"""The rule tables: a compiled grammar, read alike by the generator, the parser and the scorer (§5)."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal, TypeAlias

from attrs import field, frozen

from skygram.engine.errors import Location
from skygram.engine.expressions import Call, Expression
from skygram.engine.factors import Factor

__all__ = ["Clause", "Mission", "Place", "Rule", "RuleTables", "Symbol", "Team", "Terminal"]

PLAIN = "plain"
"""The sequence terminal that stands for any movement, at the cost of its best segmentation."""
MEMBER = "member"
"""The set terminal that stands for one mover."""

SymbolKind: TypeAlias = Literal[
    "category", "terminal", "stage", "prefix", "each", "together", "group", "team", "mission"
]


@frozen
class Team:
    """Who flies one part of a mission. A team that flies nothing is a fixed site, which is not parsed."""

    name: str
    least: int
    most: int
    type: str
    stores: tuple[tuple[int, str], ...] = ()
    """How many of which type each member carries."""
    side: str = "blue"
    role: str = ""
    """The plan's role that selects its members. The team's own name unless the grammar says otherwise."""
    chance: float = 1.0
    """That it takes part. A team that the parameters leave out has chance 0, and stands in no rule."""
    attributes: Mapping[str, Expression] = field(factory=dict, hash=False)
    """The rest of its block, such as where and when it starts."""


@frozen
class Symbol:
    """A row of the tables: a category, or a node that carries a name, factors or actions.

    - `category`: only derives other symbols.
    - `terminal`: has a row in `terminals`.
    - `stage`, `group`, `mission`: a tactic, a kind of formation, a mission template.
    - `prefix`: what is flown of a stage before `trigger` interrupts it. It derives `plain`.
    - `each`, `together`: its children are flown by each member apart, or in formation.
    - `team`: a token of the set layer, whose one replacement rule leads to the sequence that it flies.
    """

    category: str
    kind: SymbolKind = "category"
    name: str | None = None
    label: str | None = None
    """The name by which the enclosing tactic's factors know this child."""
    task: str | None = None
    intent: Literal["offensive", "defensive"] | None = None
    factors: tuple[Factor, ...] = ()
    """Each stands on the lowest symbol that holds all its operands."""
    links: tuple[Factor, ...] = ()
    """For a group: factors on pairs of neighbours, paid at every instant."""
    draws: tuple[str, ...] = ()
    """The `draw` names that take a new value each time this symbol is flown."""
    first: tuple[Call, ...] = ()
    last: tuple[Call, ...] = ()
    """Actions performed as the node begins (`do`) and as it ends (`finally`)."""
    trigger: Call | None = None
    team: Team | None = None
    location: Location | None = field(default=None, eq=False)


@frozen
class Rule:
    """`parent` derives one child (a replacement) or two. No rule derives nothing."""

    parent: int
    children: tuple[int, ...]
    cost: float
    """The negative log of its probability among the parent's rules."""
    combinator: str | None = None
    head: int = 0
    """Which child is the head: the functor, or what a modifier modifies."""
    use: Literal["script", "interrupt", "departure"] = "script"
    """A parent's `script` rules sum to 1, and the generator samples them. An `interrupt` is a `prefix` and
    its handler, taken when the trigger fires. A `departure`, such as an absent team, is only recognised."""


@frozen
class Terminal:
    """`symbol` is one segment of the named kinematic, or `PLAIN`, or `MEMBER`."""

    symbol: int
    kinematic: str


@frozen
class Place:
    """A named point. A plan may fix it; else the generator draws `position` and the parser asks `finder`."""

    name: str
    position: Expression | None = None
    finder: Call | None = None
    radius: float = 0.0


@frozen
class Clause:
    """A statement for the debrief or the tests: a proposition, phase, activity, objective and so on."""

    kind: str
    name: str
    title: str | None
    formula: Expression | None
    attributes: Mapping[str, Expression] = field(factory=dict, hash=False)
    location: Location | None = field(default=None, eq=False)


@frozen
class Mission:
    name: str
    symbol: int
    places: tuple[Place, ...] = ()
    teams: tuple[Team, ...] = ()
    windows: Mapping[str, Expression | None] = field(factory=dict, hash=False)
    clauses: tuple[Clause, ...] = ()
    weight: float = 1.0
    """How likely it is beforehand, among missions that compete."""


@frozen(eq=False, slots=False)
class RuleTables:
    """An immutable compiled grammar. Rules and terminals name symbols by their index."""

    symbols: tuple[Symbol, ...]
    sequence_rules: tuple[Rule, ...]
    set_rules: tuple[Rule, ...]
    replacement_rules: tuple[Rule, ...]
    terminals: tuple[Terminal, ...]
    activity: int | None
    """The `start` category. Whatever its mission, a mover's history is a run of these."""
    groups: tuple[int, ...]
    """The groups that have links, in the order declared. The first is the formation."""
    missions: Mapping[str, Mission]
    parameters: Mapping[str, Any]
    """Every `parameter`, in SI units, with the user's settings applied."""
    types: Mapping[str, Mapping[str, Any]]
    """The attributes of each `type` of aircraft, store or site."""
    clauses: tuple[Clause, ...]
    """The clauses that belong to no mission."""
    digest: str
    """A hash of everything else here but locations and source text."""
    tactics: Mapping[str, int] = field(factory=dict)
    """The stage of each tactic that can be flown with its default arguments."""

    @cached_property
    def rules_of(self) -> tuple[tuple[Rule, ...], ...]:
        """Each symbol's rules."""
        rules: list[list[Rule]] = [[] for _ in self.symbols]
        for rule in (*self.replacement_rules, *self.sequence_rules, *self.set_rules):
            rules[rule.parent].append(rule)
        return tuple(map(tuple, rules))

    @cached_property
    def kinematic_of(self) -> Mapping[int, str]:
        return {terminal.symbol: terminal.kinematic for terminal in self.terminals}

    def below(self, *roots: int) -> list[int]:
        """The roots and every symbol that they derive."""
        found = list(dict.fromkeys(roots))
        seen = set(found)
        for symbol in found:
            fresh = {child for rule in self.rules_of[symbol] for child in rule.children} - seen
            seen |= fresh
            found += sorted(fresh)
        return found

    @cached_property
    def activity_names(self) -> tuple[str, ...]:
        """The tactics of the `start` category, likeliest first."""
        rules = sorted(self.rules_of[self.activity], key=lambda r: r.cost) if self.activity is not None else []
        return tuple(filter(None, (self.symbols[rule.children[0]].name for rule in rules)))
