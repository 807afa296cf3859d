"""Collecting everything that is wrong with a grammar, so that one run reports it all."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from typing import TypeVar

from skygram.dsl import limits
from skygram.engine.errors import InputError, Location

T = TypeVar("T")
R = TypeVar("R")

_MOST_SHOWN = 30


def suggest(name: str, known: Iterable[str], otherwise: str | None = None, cutoff: float = 0.7) -> str | None:
    """Offer the nearest known name, where there are too many to list."""
    close = get_close_matches(name, sorted(known), n=1, cutoff=cutoff)
    return f"Did you mean '{close[0]}'?" if close else otherwise


class GrammarError(InputError):
    """One or more errors in a grammar. Its own message and location are those of the first."""

    def __init__(self, errors: Sequence[InputError]) -> None:
        super().__init__(errors[0].message, errors[0].location, errors[0].hint)
        self.errors = tuple(errors)
        self.args = (self.errors,)

    def __str__(self) -> str:
        lines = [str(error) for error in self.errors[:_MOST_SHOWN]]
        if len(self.errors) > _MOST_SHOWN:
            lines.append(f"... and {len(self.errors) - _MOST_SHOWN} more")
        return "\n".join(lines)


class Diagnostics:
    def __init__(self) -> None:
        self._errors: dict[object, InputError] = {}
        self._warnings: dict[object, InputError] = {}

    @property
    def errors(self) -> tuple[InputError, ...]:
        """A bad setting has no place, and is not told again at each line that uses it."""
        unplaced = {error.message for error in self._errors.values() if not error.location}
        distinct = (error for error in self._errors.values() if not (error.location and error.message in unplaced))
        return tuple(_in_order(distinct))

    @property
    def warnings(self) -> tuple[InputError, ...]:
        return tuple(_in_order(self._warnings.values()))

    def report(self, error: InputError) -> None:
        self._errors.setdefault((error.location, error.message), error)

    def error(self, message: str, location: Location | None, hint: str | None = None) -> None:
        self.report(InputError(message, location, hint))

    def warn(self, message: str, location: Location | None, hint: str | None = None) -> None:
        self._warnings.setdefault((location, message), InputError(f"warning: {message}", location, hint))

    @contextmanager
    def recovering(self, location: Location | None = None) -> Iterator[None]:
        """Record the block's error and carry on after it. An error with no place of its own is put at `location`."""
        try:
            yield
        except GrammarError:
            raise
        except InputError as error:
            self.error(error.message, error.location or location, error.hint)
        except RecursionError:
            self.error(f"this nests more than {limits.NESTING} levels deep", location)

    def each(self, items: Iterable[T], locate: Callable[[T], Location], read: Callable[[T], R]) -> list[R]:
        """The results for the items that can be read."""
        results = []
        for item in items:
            with self.recovering(locate(item)):
                results.append(read(item))
        return results

    def succeeds(self, attempt: Callable[[], object]) -> bool:
        """Try something that the grammar did not ask for, and keep none of its errors."""
        errors, self._errors = self._errors, {}
        with self.recovering():
            attempt()
        failures, self._errors = self._errors, errors
        return not failures

    def stop(self, message: str, location: Location | None, hint: str | None = None) -> GrammarError:
        """An error to raise when it is useless to go on, as past a limit of size."""
        self.error(message, location, hint)
        return GrammarError(self.errors)

    def raise_errors(self) -> None:
        if self._errors:
            raise GrammarError(self.errors)


def _in_order(errors: Iterable[InputError]) -> list[InputError]:
    def place(error: InputError) -> tuple[str, int, int]:
        location = error.location or Location("")
        return location.file, location.line, location.column

    return sorted(errors, key=place)
