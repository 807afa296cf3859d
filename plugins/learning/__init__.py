"""Learning a commander's standard from labelled missions (Craven et al.): specifications and recurrent networks."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from skygram.engine.api import InputError, Learner, hookimpl

NETWORKS = tuple(f"{cell}-{task}" for task in ("phases", "objectives", "coupled") for cell in ("lstm", "bilstm"))
EXTRA = ("jax", "jaxlib", "equinox", "optax")
HOW_TO_INSTALL = "They need JAX, Equinox and Optax. In skygram's source folder, run: pip install '.[networks]'"


@hookimpl
def register_learners(register: Callable[[Learner], None]) -> None:
    register(_learner("spec", "specification.inference"))
    for name in NETWORKS:
        register(_learner(name, "networks.learner", name))


def _learner(name: str, module: str, *arguments: str) -> Learner:
    return Learner(name, partial(_call, module, "fit", *arguments), partial(_call, module, "from_json", *arguments))


def _call(module: str, function: str, *arguments: Any) -> Any:
    """Import on first use, since every command loads this plugin and JAX may not be installed."""
    if module.startswith("networks") and not has_extra():
        raise InputError("the recurrent networks are not installed", hint=HOW_TO_INSTALL)
    return getattr(import_module(f"{__name__}.{module}"), function)(*arguments)


def has_extra() -> bool:
    return all(find_spec(name) for name in EXTRA)
