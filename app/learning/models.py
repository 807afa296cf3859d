"""Fitting any registered learner, and keeping the result in a file."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from attrs import frozen

from skygram._documents import read_json, structure
from skygram.engine.errors import InputError, Location
from skygram.engine.files import write_json
from skygram.engine.learners import Example, Model, Prediction
from skygram.engine.registry import Registry
from skygram.learning.lessons import Inputs, read_lesson

FORMAT = "skygram.model/1"


class _Header(msgspec.Struct):
    learner: str


@frozen(eq=False)
class Learned:
    """A model, with the name of the learner that can read it back."""

    learner: str
    model: Model

    def predict(self, example: Example) -> Prediction:
        return self.model.predict(example)

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, "learner": self.learner, **self.model.to_json()}


def learn(
    learner: str,
    inputs: Inputs,
    *,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    plugins: Iterable[object] = (),
) -> Learned:
    """Fit a learner, such as `bilstm-coupled`. Use `read_lesson` first if the recordings need a grammar or a plan."""
    plugins = tuple(plugins)
    chosen = Registry(plugins).learners.named(learner)
    lesson = read_lesson(inputs, plugins=plugins)
    return Learned(learner, chosen.fit(lesson, settings or {}, np.random.default_rng(seed)))


def write_model(learned: Learned, path: str | Path) -> None:
    write_json(Path(path), learned.to_json())


def read_model(source: str | Path | Learned, plugins: Iterable[object] = ()) -> Learned:
    """Read a saved model. It is JSON, so loading it runs no code."""
    if isinstance(source, Learned):
        return source
    location = Location(str(source))
    document = read_json(Path(source))
    learner = structure(document, _Header, "a learned model", location, FORMAT).learner
    learners = Registry(plugins).learners
    try:
        return Learned(learner, learners.named(learner).from_json(document))
    except InputError as error:
        raise InputError(error.message, location, error.hint) from error
