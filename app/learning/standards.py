"""Learning a commander's standard as formulas that can be read."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import frozen

from skygram.engine.learners import Lesson
from skygram.learning.lessons import Inputs, Reviews, only, read_lesson
from skygram.learning.models import Learned, learn
from skygram.plugins.learning.specification.inference import Specification
from skygram.plugins.learning.specification.posterior import Posterior
from skygram.plugins.learning.specification.sampling import TOLERANCE
from skygram.plugins.learning.specification.writing import quoted, to_sky

MOST_NAMED = 8


@frozen(eq=False, repr=False)
class Standard(Learned):
    """A posterior over formulas for each objective, with the lesson that taught it."""

    model: Specification
    lesson: Lesson

    def __repr__(self) -> str:
        return self.summary()

    @property
    def objectives(self) -> Mapping[str, Posterior]:
        """Labelled traces have one objective, `acceptable`."""
        return self.model.objectives

    def to_sky(self, grammars: Sequence[str | Path] = (), folder: Path = Path()) -> str:
        """A grammar file for `folder`. It imports `grammars`, or else those by which the recordings were read."""
        reviews = self.lesson if isinstance(self.lesson, Reviews) else Reviews((), self.lesson.candidates)
        imports = [_import(grammar, folder) for grammar in grammars or reviews.grammars]
        return to_sky(self.objectives, imports, reviews.mission, reviews.headings)

    def summary(self) -> str:
        return "\n\n".join("\n".join(self._describe(name)) for name in self.objectives)

    def _describe(self, name: str) -> Iterator[str]:
        posterior = self.objectives[name]
        judged = [example for example in self.lesson.examples if name in example.verdicts]
        achieved = sum(example.verdicts[name] for example in judged)
        error = posterior.standard_error
        method = "exact" if error is None else f"sampled, standard error {error:.3f}"
        yield f"{name}: {achieved} achieved, {len(judged) - achieved} failed ({method})"
        yield from (f"  {p:.2f}  {clause}" for clause, p in posterior.best.items())
        if not posterior.best and not posterior.rivals:
            yield "  No clause is needed." if achieved == len(judged) else "  No candidate explains the failures."
        if posterior.rivals:
            yield f"  Also possible: {', '.join(f'{clause} ({p:.2f})' for clause, p in posterior.rivals.items())}."
        doubted = [
            example.name
            for example in judged
            if (success := posterior.success(example)) is not None and (success >= 0.5) != example.verdicts[name]
        ]
        if doubted:
            more = f" and {len(doubted) - MOST_NAMED} more" if len(doubted) > MOST_NAMED else ""
            yield f"  The standard disagrees with the label of {', '.join(doubted[:MOST_NAMED])}{more}."
        if error is not None and error > TOLERANCE:
            yield "  The chains have not converged. Run more of them with --set chains=N, or drop candidates."


def learn_spec(
    inputs: Inputs,
    grammar: str | Path | Sequence[str | Path] | None = None,
    *,
    plan: str | Path | None = None,
    objectives: Sequence[str] = (),
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    plugins: Iterable[object] = (),
) -> Standard:
    """Infer what makes an execution acceptable, from labelled traces or from recordings with their label files.

    Each mission or tactical objective that has a verdict gets a posterior, unless `objectives` names some.
    `settings` choose the model, as in `{"prior": "forest", "likelihood": "complexity"}`.
    """
    plugins = tuple(plugins)
    lesson = read_lesson(inputs, grammar, plan=plan, plugins=plugins)
    lesson = only(lesson, objectives) if objectives else lesson
    model = learn("spec", lesson, settings=settings, seed=seed, plugins=plugins).model
    assert isinstance(model, Specification)
    return Standard("spec", model, lesson)


def _import(grammar: str | Path, folder: Path) -> str:
    """A library name as it is, and a file by its path from the importing file."""
    for path in (Path(grammar), Path(f"{grammar}.sky")):
        if path.suffix == ".sky" and path.is_file():
            return quoted(Path(os.path.relpath(path, folder)).as_posix())
    return Path(grammar).stem
