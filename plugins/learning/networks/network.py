"""One architecture, of which the six networks are cases, and its training."""

from typing import NamedTuple, TypeAlias

import equinox as eqx
import jax
import jax.numpy as jnp
import optax
from jax import Array

State: TypeAlias = tuple[Array, Array]

WEIGHT_DECAY = 0.01


class Batch(NamedTuple):
    """Missions along the first axis, padded to one number of steps."""

    inputs: Array
    present: Array
    """False on the padding."""
    phases: Array
    """The share of each step that is labelled as each phase."""
    achieved: Array
    judged: Array
    """False where a mission has no verdict on an objective."""


class Network(eqx.Module):
    """An LSTM in one direction or both. Each step's state gives its phase, and the final states give the objectives."""

    cells: tuple[eqx.nn.LSTMCell, ...]
    phase_head: eqx.nn.Linear | None
    objective_head: eqx.nn.Linear | None

    def __init__(self, inputs: int, hidden: int, directions: int, phases: int, objectives: int, key: Array) -> None:
        phase_key, objective_key, *cell_keys = jax.random.split(key, 2 + directions)
        self.cells = tuple(_cell(inputs, hidden, cell_key) for cell_key in cell_keys)
        width = hidden * directions
        self.phase_head = eqx.nn.Linear(width, phases, key=phase_key) if phases else None
        self.objective_head = eqx.nn.Linear(width, objectives, key=objective_key) if objectives else None

    def __call__(self, inputs: Array, present: Array) -> tuple[Array | None, Array | None]:
        """The logits of one mission's phases at each step, and of its objectives."""
        sweeps = [_sweep(cell, inputs, present, backward=index == 1) for index, cell in enumerate(self.cells)]
        finals, states = (jnp.concatenate(parts, axis=-1) for parts in zip(*sweeps, strict=True))
        return (
            jax.vmap(self.phase_head)(states) if self.phase_head else None,
            self.objective_head(finals) if self.objective_head else None,
        )


def _cell(inputs: int, hidden: int, key: Array) -> eqx.nn.LSTMCell:
    """A cell whose forget gate starts open, so that an early event can reach the mission's end."""
    cell = eqx.nn.LSTMCell(inputs, hidden, key=key)
    return eqx.tree_at(lambda cell: cell.bias, cell, replace_fn=lambda bias: bias.at[hidden : 2 * hidden].add(1))


def _sweep(cell: eqx.nn.LSTMCell, inputs: Array, present: Array, backward: bool) -> tuple[Array, Array]:
    def step(state: State, given: tuple[Array, Array]) -> tuple[State, Array]:
        values, real = given
        output, memory = cell(values, state)
        return (jnp.where(real, output, state[0]), jnp.where(real, memory, state[1])), output

    blank = jnp.zeros(cell.hidden_size)
    (final, _), outputs = jax.lax.scan(step, (blank, blank), (inputs, present), reverse=backward)
    return final, outputs


def _loss(network: Network, batch: Batch) -> Array:
    phases, objectives = jax.vmap(network)(batch.inputs, batch.present)
    loss = jnp.zeros(())
    if phases is not None:
        loss += optax.softmax_cross_entropy(phases, batch.phases).sum() / batch.phases.sum()
    if objectives is not None:
        loss += optax.sigmoid_binary_cross_entropy(objectives, batch.achieved).mean(where=batch.judged)
    return loss


@eqx.filter_jit
def train(network: Network, batch: Batch, epochs: int, rate: float) -> Network:
    """Full-batch AdamW. The whole run compiles once, and serves every fold of the same shape."""
    schedule = optax.cosine_decay_schedule(rate, epochs, alpha=0.1)
    optimiser = optax.chain(optax.clip_by_global_norm(1.0), optax.adamw(schedule, weight_decay=WEIGHT_DECAY))

    def epoch(_: int, carried: tuple[Network, optax.OptState]) -> tuple[Network, optax.OptState]:
        network, state = carried
        updates, state = optimiser.update(jax.grad(_loss)(network, batch), state, network)
        return eqx.apply_updates(network, updates), state

    return jax.lax.fori_loop(0, epochs, epoch, (network, optimiser.init(network)))[0]


@eqx.filter_jit
def beliefs(network: Network, inputs: Array, present: Array) -> tuple[Array | None, Array | None]:
    """The probabilities of one mission's phases at each step, and of its objectives."""
    phases, objectives = network(inputs, present)
    return (
        None if phases is None else jax.nn.softmax(phases),
        None if objectives is None else jax.nn.sigmoid(objectives),
    )
