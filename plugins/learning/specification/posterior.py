"""A posterior over formulas: one objective's learned standard."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import compress
from typing import Annotated, Any

import msgspec
import numpy as np
from attrs import frozen

from skygram.engine.api import Bools, Candidates, Example, Floats, InputError
from skygram.plugins.learning._settings import saved
from skygram.plugins.learning.specification.clauses import Conjunct, conjuncts, part_of, truth_table

WRITTEN_MASS = 0.999
MOST_RIVALS = 8
NOTABLE = 0.4
TIED = 0.9
"""A clause is worth a reader's attention if it has the first probability, or this share of a chosen clause's."""


class Formula(msgspec.Struct, frozen=True):
    """A conjunction of clauses. `order` lists every (earlier, later) pair, implied ones too."""

    probability: Annotated[float, msgspec.Meta(gt=0, le=1)] = 1.0
    never: tuple[str, ...] = ()
    eventually: tuple[str, ...] = ()
    order: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, clauses: Iterable[Conjunct], probability: float) -> "Formula":
        clauses = list(clauses)
        return cls(
            probability,
            tuple(clause.first for clause in clauses if clause.kind == "never"),
            tuple(clause.first for clause in clauses if clause.kind == "eventually"),
            tuple((clause.first, clause.second) for clause in clauses if clause.kind == "order"),
        )

    @property
    def clauses(self) -> set[Conjunct]:
        return {
            *(Conjunct("never", threat) for threat in self.never),
            *(Conjunct("eventually", step) for step in self.eventually),
            *(Conjunct("order", *pair) for pair in self.order),
        }


class _Saved(msgspec.Struct):
    candidates: Candidates
    formulas: Annotated[list[Formula], msgspec.Meta(min_length=1)]
    standard_error: float | None = None
    during: str | None = None


@frozen(eq=False, slots=False)
class Posterior:
    """Formulas, best first, as a table of which clauses each includes."""

    candidates: Candidates
    included: Bools
    """A row for each formula, and a column for each of `conjuncts(candidates)`."""
    probability: Floats
    standard_error: float | None = None
    """The largest of any clause's probability, if the posterior was sampled. None if it is exact."""
    during: str | None = None
    """The proposition that marks the part of an execution on which the formulas are read, if not all of it."""

    @cached_property
    def clauses(self) -> dict[Conjunct, float]:
        """The probability of each clause that any formula includes, likeliest first."""
        marginals = np.minimum(np.einsum("f,fc->c", self.probability, self.included), 1)
        columns = conjuncts(self.candidates)
        ranking = np.argsort(-marginals.round(3), kind="stable")
        return {columns[column]: float(marginals[column]) for column in ranking if marginals[column]}

    @cached_property
    def best(self) -> dict[Conjunct, float]:
        """The clauses of the likeliest formula, with their probabilities."""
        included = set(compress(conjuncts(self.candidates), self.included[0]))
        return {clause: p for clause, p in self.clauses.items() if clause in included}

    @property
    def rivals(self) -> dict[Conjunct, float]:
        """The notable clauses that the likeliest formula lacks. Often they explain the same failures as its own."""
        least = min([NOTABLE, *(TIED * p for p in self.best.values())])
        rivals = [(clause, p) for clause, p in self.clauses.items() if clause not in self.best and p >= least]
        return dict(rivals[:MOST_RIVALS])

    def formulas(self, mass: float = WRITTEN_MASS) -> list[Formula]:
        """The best formulas, until they hold this share of the posterior."""
        count = np.searchsorted(self.probability.cumsum(), mass) + 1
        columns = conjuncts(self.candidates)
        rows = zip(self.included[:count].tolist(), self.probability[:count].tolist(), strict=True)
        return [Formula.of(compress(columns, row), probability) for row, probability in rows]

    def success(self, example: Example) -> float | None:
        """P(success): the mass of the formulas that the example satisfies. None if it never reached the phase."""
        violated = self._violated(example)
        if violated is None:
            return None
        return min(float(self.probability[~self.included[:, violated].any(axis=1)].sum()), 1.0)

    def violations(self, example: Example) -> dict[Conjunct, float]:
        """The clauses that the example violates, with their probabilities, likeliest first."""
        violated = self._violated(example)
        broken = set() if violated is None else set(compress(conjuncts(self.candidates), violated))
        return {clause: probability for clause, probability in self.clauses.items() if clause in broken}

    def _violated(self, example: Example) -> Bools | None:
        part = part_of(example, self.during)
        return None if part is None else ~truth_table([part], self.candidates)[0]

    def similarity(self, formula: Formula) -> float:
        """The posterior mean of the Jaccard index between a formula's clauses and these."""
        known = formula.clauses
        shared = self.included[:, [clause in known for clause in conjuncts(self.candidates)]].sum(axis=1)
        either = self.included.sum(axis=1) + len(known) - shared
        return float(self.probability @ np.where(either, shared / np.maximum(either, 1), 1))

    def to_json(self) -> dict[str, Any]:
        document = msgspec.to_builtins(_Saved(self.candidates, self.formulas(), self.standard_error, self.during))
        return {"clauses": {str(clause): round(p, 4) for clause, p in self.clauses.items() if p >= 1e-3}, **document}

    @classmethod
    def from_json(cls, document: Mapping[str, Any]) -> "Posterior":
        stored = saved(_Saved, document)
        column = {clause: index for index, clause in enumerate(conjuncts(stored.candidates))}
        included = np.zeros((len(stored.formulas), len(column)), dtype=bool)
        for row, formula in zip(included, stored.formulas, strict=True):
            if strays := formula.clauses - column.keys():
                raise InputError(f"this model is damaged: '{min(strays)}' is not made of its candidates")
            row[[column[clause] for clause in formula.clauses]] = True
        probability = np.array([formula.probability for formula in stored.formulas])
        return cls(stored.candidates, included, probability / probability.sum(), stored.standard_error, stored.during)
