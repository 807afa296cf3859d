"""The networks as learners, named CELL-TASK: `lstm` or `bilstm`, for `phases`, `objectives` or `coupled`."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeAlias

import equinox as eqx
import jax
import jax.numpy as jnp
import msgspec
import numpy as np
from attrs import frozen

from skygram.engine.api import Example, InputError, Lesson, Prediction
from skygram.plugins.learning._settings import saved, settings_of
from skygram.plugins.learning.networks.encoding import Encoding
from skygram.plugins.learning.networks.network import Batch, Network, beliefs, train

Hidden: TypeAlias = Annotated[int, msgspec.Meta(ge=1, le=512)]


class Settings(msgspec.Struct, frozen=True):
    hidden: Hidden = 16
    steps: Annotated[int, msgspec.Meta(ge=2, le=4096)] = 64
    epochs: Annotated[int, msgspec.Meta(ge=1, le=100_000)] = 80
    rate: Annotated[float, msgspec.Meta(gt=0, le=1)] = 0.03


class _Saved(msgspec.Struct):
    encoding: Encoding
    hidden: Hidden
    weights: dict[str, list[Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]]]


@frozen(eq=False)
class Trained:
    encoding: Encoding
    network: Network

    def predict(self, example: Example) -> Prediction:
        phases, success = beliefs(self.network, *map(jnp.asarray, self.encoding.inputs(example)))
        return Prediction(
            () if phases is None else self.encoding.periods(example, np.asarray(phases)),
            {} if success is None else dict(zip(self.encoding.objectives, success.tolist(), strict=True)),
        )

    def to_json(self) -> dict[str, Any]:
        weights = {name: array.ravel().tolist() for name, array in _named(self.network).items()}
        return msgspec.to_builtins(_Saved(self.encoding, self.network.cells[0].hidden_size, weights))


def fit(name: str, lesson: Lesson, settings: Mapping[str, Any], rng: np.random.Generator) -> Trained:
    chosen = settings_of(Settings, settings)
    encoding = Encoding.of(lesson, name.partition("-")[2], chosen.steps)
    network = _untrained(name, encoding, chosen.hidden, int(rng.integers(2**31)))
    columns = zip(*(_row(example, encoding) for example in lesson.examples), strict=True)
    batch = Batch._make(jnp.asarray(np.array(column)) for column in columns)
    return Trained(encoding, train(network, batch, chosen.epochs, chosen.rate))


def from_json(name: str, document: Mapping[str, Any]) -> Trained:
    stored = saved(_Saved, document)
    skeleton = eqx.filter_eval_shape(_untrained, name, stored.encoding, stored.hidden, 0)
    shapes = _named(skeleton)
    if {key: len(values) for key, values in stored.weights.items()} != {key: s.size for key, s in shapes.items()}:
        raise InputError(f"this model is damaged: its weights do not fit the network {name}")
    arrays = [jnp.asarray(np.reshape(stored.weights[key], shape.shape)) for key, shape in shapes.items()]
    return Trained(stored.encoding, jax.tree.unflatten(jax.tree.structure(skeleton), arrays))


def _untrained(name: str, encoding: Encoding, hidden: int, seed: int) -> Network:
    directions = 2 if name.startswith("bilstm") else 1
    outputs = len(encoding.phases), len(encoding.objectives)
    return Network(encoding.width, hidden, directions, *outputs, key=jax.random.key(seed))


def _row(example: Example, encoding: Encoding) -> tuple[Any, ...]:
    achieved = [float(example.verdicts.get(name, False)) for name in encoding.objectives]
    judged = [name in example.verdicts for name in encoding.objectives]
    return *encoding.inputs(example), encoding.phase_shares(example), achieved, judged


def _named(network: Network) -> dict[str, Any]:
    return {jax.tree_util.keystr(path): leaf for path, leaf in jax.tree.leaves_with_path(network)}
