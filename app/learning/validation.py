"""How well a learner does on missions that it has not seen."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from attrs import evolve, frozen

from skygram.engine.errors import InputError
from skygram.engine.formats import Progress
from skygram.engine.learners import Example, Learner, Lesson, Model, Prediction
from skygram.learning.assessment import verdict_of


@frozen(eq=False)
class Validation:
    """Predictions beside the examples that they were made for."""

    examples: Sequence[Example]
    predictions: Sequence[Prediction]

    @classmethod
    def of(cls, model: Model, lesson: Lesson) -> "Validation":
        return cls(lesson.examples, [model.predict(example) for example in lesson.examples])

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

    def summary(self) -> str:
        """Each accuracy, beside that of always guessing the commonest label."""
        baseline = commonest(self.examples)
        rows = [("phases", float(np.mean(self.phases)), float(np.mean(baseline.phases)))] if self.phases else []
        rows += [(name, accuracy, baseline.objectives[name]) for name, accuracy in self.objectives.items()]
        width = max((len(row[0]) for row in rows), default=0)
        return "\n".join(
            f"{name:{width}}  {found:.3f} right (commonest label: {guess:.3f})" for name, found, guess in rows
        )

    def listing(self, confidence: float = 0.5) -> Iterator[str]:
        """A line for each example and objective: P(success), the verdict, and what counts against it."""
        for example, said in zip(self.examples, self.predictions, strict=True):
            for name, success in said.success.items():
                verdict = verdict_of(success, confidence)
                reasons = "" if verdict == "achieved" else "; ".join(said.reasons.get(name, ()))
                subject = f"{example.name}  {name}" if len(said.success) > 1 else example.name
                yield f"{subject}  {success:.3f}  {verdict}  {reasons}".rstrip()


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


def commonest(examples: Sequence[Example]) -> Validation:
    """The baseline: always the phase that lasts longest, and each objective's commoner verdict, over these examples."""
    durations: dict[str, float] = defaultdict(float)
    verdicts: dict[str, list[bool]] = defaultdict(list)
    for example in examples:
        for name, begin, end in example.phases:
            durations[name] += end - begin
        for name, achieved in example.verdicts.items():
            verdicts[name].append(achieved)
    phases = ((max(durations, key=durations.__getitem__), -np.inf, np.inf),) if durations else ()
    guess = Prediction(phases, {name: float(np.mean(marks)) for name, marks in verdicts.items()})
    return Validation(examples, [guess] * len(examples))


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
