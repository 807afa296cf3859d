"""Learning a commander's standard from labelled missions (Craven et al.): specifications and recurrent networks."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from skygram.engine.api import InputError, Learner, hookimpl

NETWORKS = tuple(f"{cell}-{task}" for task in ("phases", "objectives", "coupled") for cell in ("lstm", "bilstm"))
EXTRA = ("jax", "jaxlib", "equinox", "optax")


@hookimpl
def register_learners(register: Callable[[Learner], None]) -> None:
    register(_learner("spec", "specification.inference"))
    for name in NETWORKS:
        register(_learner(name, "networks.learner", name))


def _learner(name: str, module: str, *arguments: str) -> Learner:
    return Learner(name, partial(_call, module, "fit", *arguments), partial(_call, module, "from_json", *arguments))


def _call(module: str, function: str, *arguments: Any) -> Any:
    """Import on first use, since every command loads this plugin and JAX may not be installed."""
    try:
        loaded = import_module(f"{__name__}.{module}")
    except ModuleNotFoundError as error:
        if error.name not in EXTRA:
            raise
        hint = "Install them with: pip install 'skygram[networks]'"
        raise InputError("the recurrent networks need JAX, Equinox and Optax", hint=hint) from error
    return getattr(loaded, function)(*arguments)
