"""The `spec` learner: a posterior for each objective that was judged."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

import msgspec
import numpy as np
from attrs import frozen

from skygram.engine.api import Candidates, Example, InputError, Lesson, Prediction
from skygram.plugins.learning._settings import saved, settings_of
from skygram.plugins.learning.specification.clauses import part_of, truth_table
from skygram.plugins.learning.specification.enumeration import Formulas, distinct, enumerate_formulas, feasible
from skygram.plugins.learning.specification.model import Evidence, Settings
from skygram.plugins.learning.specification.orders import precedence
from skygram.plugins.learning.specification.posterior import Posterior
from skygram.plugins.learning.specification.sampling import sample_formulas

MOST_THREATS = 60
MOST_STEPS = 24
MOST_REASONS = 3
VERDICTS_PRIOR = MappingProxyType({"inclusion": 0.3, "cut": 0.9})
"""Where regularity earns a clause nothing, the prior alone can doubt a mission that is unlike every accepted one, so
it is more generous. Orders stay rare, since doctrine and physics put steps in order whatever the commander wants."""


class _Several(msgspec.Struct):
    objectives: dict[str, dict[str, Any]]


@frozen(eq=False)
class Specification:
    """A commander's standard: a posterior over formulas for each objective."""

    objectives: Mapping[str, Posterior]

    def predict(self, example: Example) -> Prediction:
        success, reasons = {}, {}
        for name, posterior in self.objectives.items():
            if (probability := posterior.success(example)) is not None:
                success[name] = probability
                violations = list(posterior.violations(example).items())[:MOST_REASONS]
                reasons[name] = tuple(f"breaks '{clause}' ({p:.2f})" for clause, p in violations if p >= 0.1)
        return Prediction(success=success, reasons=reasons)

    def to_json(self) -> dict[str, Any]:
        """A lone objective's `formulas` stand at the top. Several are listed under `objectives`."""
        documents = {name: posterior.to_json() for name, posterior in self.objectives.items()}
        if len(documents) > 1:
            return {"objectives": documents}
        name, document = documents.popitem()
        return {"objective": name, **document}


def from_json(document: Mapping[str, Any]) -> Specification:
    lone = "objective" in document
    documents = {str(document["objective"]): document} if lone else saved(_Several, document).objectives
    return Specification({name: Posterior.from_json(each) for name, each in documents.items()})


def fit(lesson: Lesson, settings: Mapping[str, Any], rng: np.random.Generator) -> Specification:
    likelihood = settings.get("likelihood", "demonstrations" if lesson.demonstrated else "verdicts")
    prior = VERDICTS_PRIOR if likelihood == "verdicts" else {}
    chosen = settings_of(Settings, {"likelihood": likelihood, **prior, **settings})
    _check(lesson.candidates)
    if not lesson.objectives:
        raise InputError("no objective has a verdict, so there is nothing to learn")
    return Specification({name: _infer(lesson, name, chosen, rng) for name in lesson.objectives})


def _check(candidates: Candidates) -> None:
    if not candidates.never and not candidates.eventually:
        raise InputError("there are no candidates for 'never' or 'eventually'")
    if len(candidates.never) > MOST_THREATS or len(candidates.eventually) > MOST_STEPS:
        raise InputError(f"there may be {MOST_THREATS} candidates for 'never' and {MOST_STEPS} for 'eventually'")


def _infer(lesson: Lesson, objective: str, settings: Settings, rng: np.random.Generator) -> Posterior:
    candidates, during = lesson.candidates, lesson.during.get(objective)
    parts = (part_of(example, during) for example in lesson.examples if objective in example.verdicts)
    judged = [part for part in parts if part is not None]
    if not judged:
        raise InputError(f"no mission that has a verdict on '{objective}' reaches {during}")
    acceptable = np.array([example.verdicts[objective] for example in judged], dtype=bool)
    truth = truth_table(judged, candidates)
    evidence = Evidence(truth, acceptable, len(candidates.never), len(candidates.eventually), settings)

    if settings.method != "sample" and feasible(evidence):
        formulas, error = enumerate_formulas(evidence), None
    elif settings.method == "exact":
        raise InputError("there are too many formulas to enumerate", hint="Drop candidates, or let it sample.")
    else:
        formulas, error = sample_formulas(evidence, rng)

    if not settings.published:
        formulas = _entailed(formulas, evidence)
    ranking = np.argsort(-formulas.probability, kind="stable")
    pairs = precedence(formulas.parents).reshape(len(ranking), -1)
    included = np.column_stack([formulas.included, pairs])
    return Posterior(candidates, included[ranking], formulas.probability[ranking], error, during)


def _entailed(formulas: Formulas, evidence: Evidence) -> Formulas:
    """Add `eventually a` wherever `a before b` entails it, and pool the formulas that then read the same."""
    included = formulas.included.copy()
    included[:, evidence.threats :] |= precedence(formulas.parents).any(axis=2)
    first, formula = distinct(included, formulas.parents)
    probability = np.bincount(formula, formulas.probability).astype(float)
    return Formulas(included[first], formulas.parents[first], probability)
