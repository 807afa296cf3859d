"""The `property` clauses of a grammar, judged by the debrief's own scorer."""

from functools import partial

from attrs import evolve

from skygram.engine.clauses import clauses_in_force, text_of
from skygram.engine.evaluation import UndecidableError
from skygram.engine.expressions import Constant
from skygram.engine.review import Review
from skygram.engine.tables import Clause, RuleTables
from skygram.grammars import Grammar
from skygram.testing.case import Case
from skygram.testing.laws import BrokenError, Law

_JUDGED = ("objective", "tactical", "contract", "focus")


def properties(grammar: Grammar, mission: str) -> dict[str, Law]:
    """The properties of a mission, and those at the top level, as laws.

    Each raises `UndecidableError` for a case that does not put it to the test.
    """
    tables = grammar.tables
    return {name: partial(_judge, name) for name in clauses_in_force(tables, tables.missions.get(mission), "property")}


def _judge(name: str, case: Case) -> None:
    grammar, run = case.grammar, case.simulation
    clause = clauses_in_force(grammar.tables, grammar.tables.missions.get(case.mission), "property")[name]
    if text_of(clause, "of") == "parse":
        # The plan says who and where to ask about. The tree was found without it.
        scene, situation = evolve(case.analysis.scene, plan=run.plan), case.analysis.situation
    else:
        scene, situation = run.scene, run.truth
    review = Review(scene, situation, _asking(grammar.tables, clause), grammar.registry.functions["signal"])
    findings = grammar.registry.scorers["verdicts"].score(review)
    judgement = {**findings.objectives, **findings.contracts}[name]
    if judgement.verdict in ("failed", "broken"):
        lines = [f"{review.clock(moment.time)} {moment.text}" for moment in judgement.evidence[:3]]
        raise BrokenError("\n".join([f"{clause.location}: {clause.title or name}", *lines]))
    if judgement.verdict in ("unknown", "not_called"):
        raise UndecidableError(judgement.reason or "Its `when` does not hold at any time.")


def _asking(tables: RuleTables, clause: Clause) -> RuleTables:
    """The tables with the property as the only thing to judge. A simulated run is whole, so it is always settled."""
    kind = "contract" if "when" in clause.attributes else "objective"
    asked = evolve(clause, kind=kind, attributes={**clause.attributes, "settled": Constant(True)})

    def definitions(clauses: tuple[Clause, ...]) -> tuple[Clause, ...]:
        return tuple(other for other in clauses if other.kind not in _JUDGED)

    missions = {name: evolve(one, clauses=definitions(one.clauses)) for name, one in tables.missions.items()}
    return evolve(tables, clauses=(*definitions(tables.clauses), asked), missions=missions)
