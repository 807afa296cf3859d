"""The one exception that bad input raises."""

from collections.abc import Iterable
from difflib import get_close_matches

from attrs import frozen

__all__ = ["InputError", "Location", "did_you_mean"]


@frozen
class Location:
    """A place in a user's file. Lines and columns count from 1; line 0 means the whole file."""

    file: str
    line: int = 0
    column: int = 1
    source: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}" if self.line else self.file


class InputError(Exception):
    """Input that the user can correct. The command line prints it and exits with status 2."""

    def __init__(self, message: str, location: Location | None = None, hint: str | None = None) -> None:
        super().__init__(message, location, hint)
        self.message, self.location, self.hint = message, location, hint

    def __str__(self) -> str:
        lines = [f"{self.location}: {self.message}" if self.location else self.message]
        if self.location and self.location.source:
            lines += [f"    {self.location.source}", " " * (3 + self.location.column) + "^"]
        if self.hint:
            lines.append(f"  {self.hint}")
        return "\n".join(lines)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A hint that offers the nearest known name, or else lists them."""
    names = sorted(known)
    folded = {known.casefold(): known for known in names}
    if close := get_close_matches(name.casefold(), folded, n=1):
        return f"Did you mean '{folded[close[0]]}'?"
    return f"Known: {', '.join(names[:20])}{', ...' * (len(names) > 20)}." if names else "None is defined."
