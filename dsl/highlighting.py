"""A Pygments lexer for .sky files."""

import re
from collections.abc import Callable
from typing import ClassVar

from pygments.lexer import RegexLexer, bygroups, words
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text, Whitespace

from skygram.dsl.lalr import UNIT_PATTERN, keywords
from skygram.dsl.operators import BUILT_IN
from skygram.dsl.reading import DECLARING_WORDS
from skygram.engine.tables import MEMBER, PLAIN

_WORD = r"[^\W\d]\w*"
_groups: Callable[..., object] = bygroups
_DEFINING = [word for word in DECLARING_WORDS if word not in ("combinator", "replace", "category", "start")]


class SkyLexer(RegexLexer):
    name = "skygram"
    aliases: ClassVar[list[str]] = ["sky", "skygram"]
    filenames: ClassVar[list[str]] = ["*.sky"]
    flags = re.MULTILINE

    tokens: ClassVar = {
        "root": [
            (r"\s+", Whitespace),
            (r"#.*", Comment.Single),
            (r'"([^"\\\n]|\\.)*"', String),
            (
                rf"\b({'|'.join([*_DEFINING, 'team', 'place', 'window'])})([ \t]+)({_WORD})",
                _groups(Keyword.Declaration, Whitespace, Name.Function),
            ),
            (
                rf"(\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)(?:([ \t]*)({UNIT_PATTERN}(?:/{UNIT_PATTERN})?)(?!\w))?",
                _groups(Number, Whitespace, Keyword.Type),
            ),
            (rf"{_WORD}(?=[ \t]*:)", Name.Attribute),
            (words(keywords(), suffix=r"\b"), Keyword),
            (words([*BUILT_IN, PLAIN, MEMBER, "resume"], suffix=r"\b"), Name.Builtin),
            (r"[A-Z]\w*", Name.Class),
            (_WORD, Name),
            (r"=>|\.\.|[<>=!]=?|[-+*/\\|~?&]", Operator),
            (r"[(){}\[\],.:;]", Punctuation),
            (r".", Text),
        ]
    }
