"""Loading plugins, and looking up what they registered."""

import importlib.util
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, Generic, TypeVar, get_args

import pluggy

from skygram.engine import hooks
from skygram.engine.errors import InputError, Location, did_you_mean
from skygram.engine.formats import Format
from skygram.engine.functions import Function, Scope
from skygram.engine.kinematics import Kinematic
from skygram.engine.learners import Learner
from skygram.engine.scoring import Scorer
from skygram.engine.script import TacticPlugin
from skygram.engine.sensing import Inference, Sensor

T = TypeVar("T")


class Shelf(Mapping[str, T], Generic[T]):
    """The things of one kind that plugins registered, by name."""

    def __init__(self, kind: str, holds: type[T]) -> None:
        self.kind, self.holds = kind, holds
        self.providers: dict[str, str] = {}
        self._items: dict[str, T] = {}

    def __getitem__(self, name: str) -> T:
        return self._items[name]

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._items))

    def __len__(self) -> int:
        return len(self._items)

    def named(self, name: str) -> T:
        """Look up a name that a user gave."""
        if name not in self._items:
            raise InputError(f"there is no {self.kind} '{name}'", hint=did_you_mean(name, self._items))
        return self._items[name]

    def add(self, name: str, item: T, provider: str) -> None:
        self._items[name], self.providers[name] = item, provider


class Registry:
    """One engine's plugins: those installed, and then `plugins`, each a `.py` file, a module or an object.

    A broken plugin is left out whole. If it is an installed one, that is a warning, and the rest still work.
    """

    def __init__(self, plugins: Iterable[object] = ()) -> None:
        self.tactics = Shelf("tactic", TacticPlugin)
        self.kinematics = Shelf("kinematic", Kinematic)
        self.functions: Mapping[Scope, Shelf[Function]] = {scope: Shelf(scope, Function) for scope in get_args(Scope)}
        self.scorers = Shelf("scorer", Scorer)
        self.learners = Shelf("learner", Learner)
        self.sensors = Shelf("sensor", Sensor)
        self.inferences = Shelf("inference", Inference)
        self.formats = Shelf("format", Format)
        self.grammars = Shelf("grammar", Path)
        self.faults: list[InputError] = []
        self._manager = pluggy.PluginManager("skygram")
        self._manager.add_hookspecs(hooks)
        # Built-ins load first, so that a clash of names is laid at the newcomer's door.
        for point in sorted(entry_points(group="skygram"), key=lambda p: (p.module[:8] != "skygram.", p.name)):
            try:
                self._load(point.name, point.load)
            except InputError as fault:
                self.faults.append(fault)
                warnings.warn(f"{fault.message}. It is left out.", stacklevel=1)
        for plugin in plugins:
            if isinstance(plugin, str | Path):
                self._load(str(plugin), partial(_import_file, Path(plugin)))
            else:
                self._load(getattr(plugin, "__name__", type(plugin).__name__), partial(_itself, plugin))

    @property
    def shelves(self) -> list[Shelf[Any]]:
        shelves: list[Shelf[Any]] = [value for value in vars(self).values() if isinstance(value, Shelf)]
        return [*shelves, *self.functions.values()]

    def _load(self, name: str, load: Callable[[], object]) -> None:
        try:
            offered = list(self._offers(name, load()))
        except InputError as error:
            raise InputError(f"plugin '{name}' cannot be loaded: {error.message}", error.location, error.hint) from None
        except Exception as error:
            message = f"plugin '{name}' is broken: {type(error).__name__}: {error}"
            raise InputError(message, _line_in(name, error)) from error
        seen: set[tuple[str, str]] = set()
        for shelf, key, _ in offered:
            if key in shelf or (shelf.kind, key) in seen:
                holder = shelf.providers.get(key, name)
                raise InputError(
                    f"plugin '{name}' registers the {shelf.kind} '{key}', which plugin '{holder}' already has",
                    hint="Rename one of them.",
                )
            seen.add((shelf.kind, key))
        for shelf, key, item in offered:
            shelf.add(key, item, name)

    def _offers(self, name: str, plugin: object) -> Iterator[tuple[Shelf[Any], str, Any]]:
        self._manager.register(plugin, name)
        try:
            implemented = self._manager.get_hookcallers(plugin)
            if not implemented:
                raise InputError("it implements no hook", hint="Mark each `register_...` function with @hookimpl.")
            for hook in implemented:
                if not hook.has_spec():
                    known = [name for name in vars(hooks) if name.startswith("register_")]
                    raise InputError(f"there is no hook '{hook.name}'", hint=did_you_mean(hook.name, known))
                items: list[Any] = []
                hook(register=items.append)
                for item in items:
                    yield self._shelf_for(hook.name, item), item.stem if isinstance(item, Path) else item.name, item
        finally:
            self._manager.unregister(plugin)

    def _shelf_for(self, hook: str, item: object) -> Shelf[Any]:
        shelf = getattr(self, hook.removeprefix("register_"))
        wanted = shelf.holds if isinstance(shelf, Shelf) else Function
        if not isinstance(item, wanted):
            raise TypeError(f"{hook} takes {wanted.__name__}, not {type(item).__name__}")
        if not isinstance(item, Function):
            return shelf
        if item.scope not in self.functions:
            raise ValueError(f"the scope '{item.scope}' of '{item.name}' is none of {', '.join(self.functions)}")
        return self.functions[item.scope]


def _line_in(file: str, error: Exception) -> Location | None:
    """The line of a one-file plugin that an exception last passed through."""
    path = Path(file).absolute()
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename) == path]
    if isinstance(error, SyntaxError) and Path(error.filename or "") == path:
        lines.append(error.lineno)
    return Location(file, lines[-1] or 0) if lines else None


def _itself(plugin: object) -> object:
    return plugin


def _import_file(path: Path) -> object:
    spec = importlib.util.spec_from_file_location(f"skygram_plugin_{path.stem}", path)
    if not path.is_file() or spec is None or spec.loader is None:
        raise InputError("a plugin must be a Python file that exists")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
