"""A posterior over formulas: one objective's learned standard."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import Annotated, Any

import msgspec
import numpy as np
from attrs import frozen

from skygram.engine.api import Bools, Candidates, Example, Floats, InputError
from skygram.plugins.learning._settings import saved
from skygram.plugins.learning.specification.clauses import Conjunct, conjuncts, truth_table

WRITTEN_MASS = 0.999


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


@frozen(eq=False, slots=False)
class Posterior:
    """Formulas, best first, as a table of which clauses each includes."""

    candidates: Candidates
    included: Bools
    """A row for each formula, and a column for each of `conjuncts(candidates)`."""
    probability: Floats
    standard_error: float | None = None
    """The largest of any clause's probability, if the posterior was sampled. None if it is exact."""

    @cached_property
    def clauses(self) -> dict[Conjunct, float]:
        """The probability of each clause that any formula includes."""
        marginals = np.minimum(np.einsum("f,fc->c", self.probability, self.included), 1)
        return {clause: float(p) for clause, p in zip(conjuncts(self.candidates), marginals, strict=True) if p}

    def formulas(self, mass: float = WRITTEN_MASS) -> list[Formula]:
        """The best formulas, until they hold this share of the posterior."""
        count = np.searchsorted(self.probability.cumsum(), mass) + 1
        columns = conjuncts(self.candidates)
        rows = zip(self.included[:count].tolist(), self.probability[:count].tolist(), strict=True)
        return [Formula.of(compress(columns, row), probability) for row, probability in rows]

    def success(self, examples: Sequence[Example]) -> Floats:
        """P(success) of each example: the mass of the formulas that it satisfies."""
        truth = truth_table(examples, self.candidates)
        return np.minimum([self.probability[~self.included[:, ~row].any(axis=1)].sum() for row in truth], 1)

    def similarity(self, formula: Formula) -> float:
        """The posterior mean of the Jaccard index between a formula's clauses and these."""
        known = formula.clauses
        shared = self.included[:, [clause in known for clause in conjuncts(self.candidates)]].sum(axis=1)
        either = self.included.sum(axis=1) + len(known) - shared
        return float(self.probability @ np.where(either, shared / np.maximum(either, 1), 1))

    def to_json(self) -> dict[str, Any]:
        document = msgspec.to_builtins(_Saved(self.candidates, self.formulas(), self.standard_error))
        ranked = sorted(self.clauses.items(), key=lambda item: -item[1])
        return {"clauses": {str(clause): round(p, 4) for clause, p in ranked if p >= 1e-3}, **document}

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
        return cls(stored.candidates, included, probability / probability.sum(), stored.standard_error)
