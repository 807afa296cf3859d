"""What a file format plugin provides, and what it is given."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from attrs import field, frozen

from skygram.engine.errors import InputError, Location
from skygram.engine.recording import Recording

__all__ = ["Format", "Progress", "Reading", "Source"]

Progress: TypeAlias = Callable[[float], None]
"""Is told the share of some work that is done, from 0 to 1."""


@frozen
class Reading:
    """What a user says to settle a file that is ambiguous."""

    format: str | None = None
    """The format's name. By default the file's first bytes decide."""
    columns: Mapping[str, str] = field(factory=dict)
    """A table's header for each role, such as `{"time": "GPS time"}`. An empty header leaves the role unread."""
    units: Mapping[str, str] = field(factory=dict)
    """The unit of a table's `time`, `position` or `height`, such as `{"height": "ft"}`."""
    time_format: str | None = None
    """A strftime pattern for a table's dates."""
    time_zone: str | None = None
    """The zone of dates that state none, such as `Europe/Paris` or `+02:00`. The default is UTC."""


@frozen
class Source:
    """One input file, already taken out of any zip or gzip."""

    name: str
    content: bytes = field(repr=False)
    reading: Reading = Reading()
    cut_short: bool = False
    """Whether the zip or gzip ended early, so that `content` stops at an arbitrary byte."""
    progress: Progress = lambda share: None

    @property
    def head(self) -> bytes:
        """Enough of the content to tell its format, without a byte-order mark or leading space."""
        return self.content[:4096].removeprefix(b"\xef\xbb\xbf").lstrip()

    def check_size(self, megabytes: int) -> None:
        """Refuse more content than a format can hold in memory once it is parsed."""
        if len(self.content) > megabytes * 10**6:
            raise self.error(f"this file is larger than its format's limit of {megabytes} MB")

    def error(self, message: str, line: int = 0, hint: str | None = None) -> InputError:
        """The exception that blames this file, or one line of it."""
        return InputError(message, Location(self.name, line), hint)


@frozen
class Format:
    """A kind of file that can be read, written or both.

    An input goes to the format that `recognises` it, else to the one that claims its suffix, else to `csv`.
    An output goes by its suffix alone. Zip and gzip are handled outside the format, in both directions.
    """

    name: str
    suffixes: tuple[str, ...] = ()
    """Lower case, with the dot."""
    read: Callable[[Source], Recording] | None = None
    """Raises InputError for a file that it cannot read."""
    write: Callable[[Recording], bytes] | None = None
    """Gives the same bytes for the same recording."""
    recognises: Callable[[Source], bool] | None = None
    """Tells the format from `source.head`, since names lie."""
