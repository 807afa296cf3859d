"""From a file's text to its syntax tree, with a message for each slip."""

import re
from bisect import bisect_right
from functools import cached_property
from pathlib import Path
from typing import Any

from attrs import define, field
from lark import UnexpectedInput

from skygram.dsl import syntax
from skygram.dsl.builder import MisplacedError
from skygram.dsl.diagnostics import Diagnostics
from skygram.dsl.lalr import parser
from skygram.dsl.slips import explain
from skygram.engine.errors import InputError, Location

DECLARING_WORDS = (
    *("import", "category", "combinator", "replace", "parameter", "preset", "background", "start", "type"),
    *("attribute", "tactic", "group", "mission", "review"),
    *("proposition", "phase", "activity", "objective", "tactical", "contract", "focus", "property"),
)

# After a syntax error, reading resumes at the next line that begins a declaration in its first column.
_DECLARATION = re.compile(rf"^({'|'.join(DECLARING_WORDS)}) ", re.MULTILINE)
_MOST_SYNTAX_ERRORS = 20
_LONGEST_LINE_SHOWN = 400


@define(eq=False, slots=False)
class Source:
    """One file of a grammar."""

    name: str
    text: str
    folder: Path | None = None
    declarations: tuple[syntax.Node, ...] = ()
    imports: set["Source"] = field(factory=set)
    """The files that it imports, directly or not."""

    @cached_property
    def _lines(self) -> tuple[list[int], list[str]]:
        starts = [0, *(match.end() for match in re.finditer("\n", self.text))]
        return starts, [line.replace("\t", " ") for line in self.text.split("\n")]

    def locate(self, at: int) -> Location:
        starts, lines = self._lines
        number = bisect_right(starts, at)
        line = lines[number - 1]
        return Location(self.name, number, at - starts[number - 1] + 1, line * (len(line) <= _LONGEST_LINE_SHOWN))

    def quote(self, at: int, end: int) -> str:
        """The text between two offsets, on one line."""
        text = self.text[at:end]
        return " ".join(re.sub(r"#.*\n", " ", text).split()) if "\n" in text else text


def read_declarations(source: Source, diagnostics: Diagnostics) -> tuple[syntax.Node, ...]:
    """Parse a file. If it has syntax errors, report one for each faulty declaration and give nothing."""
    text = source.text
    for attempt in range(_MOST_SYNTAX_ERRORS):
        try:
            declarations: Any = parser().parse(text, start="file")
            return () if attempt else declarations
        except (UnexpectedInput, MisplacedError) as slip:
            at, error = _describe(slip, source)
        diagnostics.report(error)
        resume = _DECLARATION.search(text, at + 1)
        if resume is None:
            break
        text = re.sub(r"[^\n]", " ", text[: resume.start()]) + text[resume.start() :]
    return ()


def read_expression(source: Source) -> syntax.Expression:
    try:
        expression: Any = parser().parse(source.text, start="expression")
    except (UnexpectedInput, MisplacedError) as slip:
        raise _describe(slip, source)[1] from None
    return expression


def _describe(slip: UnexpectedInput | MisplacedError, source: Source) -> tuple[int, InputError]:
    if isinstance(slip, MisplacedError):
        return slip.at, InputError(slip.message, source.locate(slip.at))
    at, message, hint = explain(slip, source.text, parser())
    return max(at, slip.pos_in_stream or 0), InputError(message, source.locate(at), hint)
