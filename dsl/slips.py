"""Turning a syntax error into a message that names the likely fix."""

import re
from difflib import get_close_matches

from lark import Lark, UnexpectedInput, UnexpectedToken

from skygram.engine.units import UNITS

_PHRASES = {
    "NAME": "a name",
    "KEY": "a name and a colon",
    "TEXT": "a quoted text",
    "QUANTITY": "a number",
    "COMPARISON": "a comparison",
    "COMBINATOR_NAME": "the combinator's name",
    "_CALL": "'('",
    "_SAME_LINE_WEIGHT": "'weight'",
    "$END": "the end of the file",
}

# Each slip is a pattern for the text before the error, one for the text from the error on, and the fix.
_SLIPS = (
    (r"", r"[\u201c\u201d\u2018\u2019']", 'Put text between straight double quotes: "like this".'),
    (r"", r'"[^"\n]*(\n|$)', "Close the quotes on the same line."),
    (r"", r"//|/\*", "A comment starts with #."),
    (r"/$", r"[/*]", "A comment starts with #."),
    (r"", r"\u00b0", "Write degrees as 'deg'."),
    (r"", r"[\u2212\u2013\u2014]", "Write a minus sign as '-', and a range as 'a .. b'."),
    (r"", r"&&?", "Write 'and'."),
    (r"", r"\|\|", "Write 'or'."),
    (r"", r"!(?!=)", "Write 'not'."),
    (r"", r"\u2026", "A range has two dots: 'a .. b'."),
    (r"\.\.$", r"\.", "A range has two dots: 'a .. b'."),
    (r"\b(between|to)\s+$", r"-?\d", "A range is written 'in a .. b'."),
    (r"\bteam\s+\w+\s*:\s*[^\W\d]\w*\s+flies\s+$", r"", "Give the count before the type: '2 fighter'."),
    (r"\bon\s+\w+\s+$", r"\w", "A trigger's arguments go in brackets: 'on incursion(within: 15 nm)'."),
    (r"\{[^}]*$", r"\w+\s*=(?![=>])", "Give an attribute with a colon: 'name: value'."),
    (r"\d ?$", r",\d|\d{3}\b", "Write numbers with a decimal point and no thousands separator: 1.5, 30000."),
    (r"(?<![\w.])$", r"\.\d", "Put a digit before the decimal point: 0.5."),
    (r"\b(where|require|usually|link|if)\b[^\n{}]*$", r"=(?![=>])", "Compare with '==', or give a model with '~'."),
    (r"\bparameter\s+\w+\s*$", r"[^=]", "A parameter is written 'parameter NAME = VALUE'."),
    (r"\b(background|draw)\s+\w+\s*$", r"[^~]", "Give the distribution after '~'."),
    (r"\bteam\s+\w+\s*$", r"[^:]", "A team is written 'team NAME : COUNT TYPE flies BODY'."),
    (r"[({,]\s*\w+\s*$", r"=(?![=>])", "Name an argument or an attribute with a colon: 'name: value'."),
    (r"", r"->|,\s*then\b", "Join steps with 'then', and a rule's two sides with '=>'."),
    (r"\bthen\s*$", r"[})]|where\b|then\b", "A step must follow 'then'."),
)


def explain(slip: UnexpectedInput, text: str, parser: Lark) -> tuple[int, str, str | None]:
    """The offset, message and hint for an error of Lark's."""
    ended = isinstance(slip, UnexpectedToken) and slip.token.type == "$END"
    at = len(text.rstrip()) if ended else len(text) - len(text[slip.pos_in_stream or 0 :].lstrip())
    expected = sorted({_phrase(name, parser) for name in _acceptable(slip)})
    bracket = _unclosed(text[:at])
    if ended and bracket is not None:
        return bracket, f"this '{text[bracket]}' is never closed", None
    found = re.match(r"\w+|\S", text[at:])
    word = found.group() if found else ""
    message = f"unexpected {word!r}" if word else "the text ends too soon"
    before = text[text.rfind("\n", 0, at) + 1 : at][-200:]
    hint = _known_slip(before, text[at : at + 200]) or _misspelling(before, word, expected)
    if hint is None and bracket is not None and not before and word.isalpha():
        hint = f"Is the '{text[bracket]}' on line {text.count(chr(10), 0, bracket) + 1} closed?"
    return at, message, hint or _expectation(expected)


def _acceptable(slip: UnexpectedInput) -> set[str]:
    if isinstance(slip, UnexpectedToken):
        return set(slip.accepts or slip.expected)
    return set(getattr(slip, "allowed", None) or ())


def _phrase(terminal: str, parser: Lark) -> str:
    if terminal in _PHRASES or terminal.startswith(("<", "__IGNORE")):
        return _PHRASES.get(terminal, _PHRASES["$END"])
    return f"'{parser.get_terminal(terminal).pattern.value}'"


def _known_slip(before: str, after: str) -> str | None:
    return next((fix for left, right, fix in _SLIPS if re.match(right, after) and re.search(left, before)), None)


def _misspelling(before: str, word: str, expected: list[str]) -> str | None:
    if not word.isidentifier():
        return None
    if close := get_close_matches(f"'{word.lower()}'", expected, n=1, cutoff=0.75):
        return f"Did you mean {close[0]}?"
    return unit_hint(before)


def unit_hint(before: str) -> str | None:
    """A word that follows a number on its line was meant as a unit."""
    return f"The units are {', '.join(UNITS)}." if re.search(r"(?<!\w)[\d.]+\s*$", before) else None


def _expectation(expected: list[str]) -> str | None:
    if "'tactic'" in expected and len(expected) > 8:
        return "Expected a declaration, such as 'tactic', 'mission' or 'parameter'."
    if "'each'" in expected:
        return "Expected a step" + (", a clause such as 'where', or '}'." if "'where'" in expected else ".")
    if "a number" in expected:
        return "Expected a value."
    closers = [phrase for phrase in expected if phrase in ("'}'", "')'", "']'", "'{'", "','", "'then'")]
    *others, last = (expected if len(expected) <= 8 else closers) or [""]
    return f"Expected {', '.join(others)}{' or ' * bool(others)}{last}." if last else None


def _unclosed(text: str) -> int | None:
    """Where the innermost bracket that is still open stands."""
    stack = []
    for match in re.finditer(r'#.*|"(?:[^"\\\n]|\\.)*"|([({\[])|([)}\]])', text):
        if match.group(1):
            stack.append(match.start())
        elif match.group(2) and stack:
            stack.pop()
    return stack[-1] if stack else None
