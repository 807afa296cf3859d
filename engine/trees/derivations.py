"""The grammar tree inside a sequence set (§5), as a user sees it."""

from collections.abc import Mapping

from skygram.engine.account import Phrase
from skygram.engine.situation import Derivation
from skygram.engine.tables import RuleTables


def derivation(tables: RuleTables, phrase: Phrase, shown: Mapping[Phrase, str]) -> Derivation:
    """Its leaves are the phrases that are `shown` as nodes, or terminals.

    Replacements are folded into the category that they give, and a repetition is one node with many children.
    """
    category, core = tables.symbols[phrase.symbol].category, _core(phrase, shown)
    if core in shown or core.rule is None or len(core.children) < 2:
        return Derivation(category, None, shown.get(core))
    rule, parts = core.rule, [core.children[0]]
    while _continues(tail := _core(core.children[1], shown), rule.parent, shown):
        core = tail
        parts.append(core.children[0])
    parts.append(core.children[1])
    children = tuple(derivation(tables, part, shown) for part in parts if part.begin < part.end)
    heads = [child.head for child in (children if rule.head == 0 else children[::-1]) if child.head]
    return Derivation(category, rule.combinator, heads[0] if heads else None, children)


def _core(phrase: Phrase, shown: Mapping[Phrase, str]) -> Phrase:
    while phrase not in shown and len(phrase.children) == 1:
        phrase = phrase.children[0]
    return phrase


def _continues(phrase: Phrase, symbol: int, shown: Mapping[Phrase, str]) -> bool:
    return phrase.symbol == symbol and phrase not in shown and len(phrase.children) == 2
