"""Checks that what a plugin registers keeps the contract of its kind."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any

from skygram.engine.errors import InputError, did_you_mean
from skygram.engine.registry import Registry
from skygram.testing.contracts import data, functions, steps
from skygram.testing.contracts.bench import Bench
from skygram.testing.laws import BrokenError
from skygram.testing.running import Outcome, crash

CHECKS: Mapping[str, Callable[[Any, Bench], None]] = MappingProxyType(
    {
        "tactic": steps.check_tactic,
        "kinematic": steps.check_kinematic,
        "grammar": steps.check_grammar,
        "feature": functions.check_feature,
        "link": functions.check_link,
        "finder": functions.check_finder,
        "signal": functions.check_signal,
        "position": functions.check_position,
        "action": functions.check_action,
        "trigger": functions.check_trigger,
        "scorer": data.check_scorer,
        "sensor": data.check_sensor,
        "inference": data.check_inference,
        "format": data.check_format,
        "learner": data.check_learner,
    }
)


def conformance(
    plugin: object, *, grammar: str | Path = "air", calls: Mapping[str, str] | None = None
) -> Iterator[Outcome]:
    """Check all that a plugin registers. `plugin` is a file, a module, an object or the name of an installed one.

    The checks fly a small mission that imports `grammar`. `calls` says how to call the tactics that need arguments,
    such as `{"search": "search(4)"}`. Whatever refuses its made-up arguments with an `InputError` is skipped.
    """
    registry = Registry()
    installed = {provider for shelf in registry.shelves for provider in shelf.providers.values()}
    if isinstance(plugin, str) and not plugin.endswith(".py"):
        _check_installed(plugin, installed, registry)
        providers = {plugin}
    else:
        registry = Registry([plugin])
        providers = {provider for shelf in registry.shelves for provider in shelf.providers.values()} - installed
    if not providers:
        raise InputError("the plugin registers nothing", hint="Its hooks must call `register`.")
    bench = Bench(registry, grammar, calls or {})
    for shelf in registry.shelves:
        for name, item in shelf.items():
            if (provider := shelf.providers[name]) in providers:
                yield _outcome(provider, f"{shelf.kind} {name}", CHECKS[shelf.kind], item, bench)


def check_plugin(plugin: object, *, grammar: str | Path = "air", calls: Mapping[str, str] | None = None) -> None:
    """Raise `BrokenError` with every failure of `conformance`."""
    failures = [str(one) for one in conformance(plugin, grammar=grammar, calls=calls) if one.status == "failed"]
    if failures:
        raise BrokenError("\n".join(failures))


def _check_installed(name: str, installed: set[str], registry: Registry) -> None:
    if name not in installed:
        unknown = InputError(f"no plugin '{name}' is installed", hint=did_you_mean(name, installed))
        raise next((fault for fault in registry.faults if f"plugin '{name}'" in fault.message), unknown)


def _outcome(provider: str, name: str, check: Callable[[Any, Bench], None], item: object, bench: Bench) -> Outcome:
    try:
        check(item, bench)
    except BrokenError as fault:
        return Outcome(provider, name, "failed", str(fault))
    except InputError as refusal:
        return Outcome(provider, name, "skipped", refusal.message)
    except Exception as error:
        return Outcome(provider, name, "failed", crash(error))
    return Outcome(provider, name, "passed", "keeps its contract")
