"""How well a learner does on missions that it has not seen."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from attrs import evolve, frozen

from skygram.engine.errors import InputError
from skygram.engine.formats import Progress
from skygram.engine.learners import Example, Learner, Lesson, Prediction


@frozen(eq=False)
class Validation:
    """Predictions beside the examples that they were made for."""

    examples: Sequence[Example]
    predictions: Sequence[Prediction]

    @property
    def phases(self) -> list[float]:
        """For each example with labelled and predicted phases, the share of its labelled time on which they agree."""
        pairs = zip(self.examples, self.predictions, strict=True)
        return [_agreement(example, said) for example, said in pairs if said.phases and _labelled_time(example)]

    @property
    def objectives(self) -> dict[str, float]:
        """For each objective, the share of its verdicts that were predicted rightly."""
        right: dict[str, list[bool]] = {}
        for example, said in zip(self.examples, self.predictions, strict=True):
            for name, achieved in example.verdicts.items():
                if name in said.success:
                    right.setdefault(name, []).append((said.success[name] >= 0.5) == achieved)
        return {name: float(np.mean(marks)) for name, marks in right.items()}


def cross_validate(
    learner: Learner,
    lesson: Lesson,
    folds: int | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Validation:
    """Predict each of `folds` random parts from the others. By default one example is left out at a time."""
    count = len(lesson.examples)
    folds = count if folds is None else folds
    if not 2 <= folds <= count:
        raise InputError(f"{count} examples cannot be cut into {folds} folds", hint="There must be at least two.")
    rng = np.random.default_rng(seed)
    shuffled = rng.permutation(count).tolist()
    predictions: dict[int, Prediction] = {}
    for fold in range(folds):
        held = set(shuffled[fold::folds])
        kept = [example for index, example in enumerate(lesson.examples) if index not in held]
        model = learner.fit(evolve(lesson, examples=kept), settings or {}, rng)
        predictions |= {index: model.predict(lesson.examples[index]) for index in held}
        if progress:
            progress((fold + 1) / folds)
    return Validation(lesson.examples, [predictions[index] for index in range(count)])


def commonest(lesson: Lesson) -> Validation:
    """The baseline: always the phase that lasts longest, and each objective's commoner verdict, over the lesson."""
    durations: Counter[str] = Counter()
    for name, begin, end in (phase for example in lesson.examples for phase in example.phases):
        durations[name] += round(end - begin)
    success = {
        name: float(np.mean([example.verdicts[name] for example in lesson.examples if name in example.verdicts]))
        for name in lesson.objectives
    }
    guess = Prediction(tuple((name, -np.inf, np.inf) for name, _ in durations.most_common(1)), success)
    return Validation(lesson.examples, [guess] * len(lesson.examples))


def _labelled_time(example: Example) -> float:
    return sum(end - begin for _, begin, end in example.phases)


def _agreement(example: Example, prediction: Prediction) -> float:
    shared = sum(
        max(0.0, min(end, said_end) - max(begin, said_begin))
        for name, begin, end in example.phases
        for said, said_begin, said_end in prediction.phases
        if said == name
    )
    return shared / _labelled_time(example)
