"""How large a grammar may be. docs/language.md states these figures."""

FILE_BYTES = 1_000_000
FILES = 200
NESTING = 100
"""Levels of an expression or a body, counting those of the parameters and propositions that it uses."""
TERMS = 300_000
"""Operands and steps, after arguments are substituted."""
SYMBOLS = 50_000
INSTANCES = 1_000
"""Distinct lists of arguments with which one tactic is called."""
REPEATS = 500
MEMBERS = 1_000
CATEGORY_ATOMS = 8
CATEGORIES = 2_000
"""Categories that the combinators may derive in one closure."""
COMBINATIONS = 500_000
"""Matches of a category against a pattern in one closure."""
