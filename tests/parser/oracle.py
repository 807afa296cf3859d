"""Every tree that a grammar has over a few cuts, by brute force."""

from functools import cache
from itertools import product

from skygram.engine.account import Phrase


def every_tree(tables, mission, lanes):
    """`lanes` maps each flight's movers to its cut times. No two teams of a tree have the same flight."""

    @cache
    def sequences(symbol, movers, first, last):
        times = lanes[movers]
        if symbol in tables.kinematic_of:
            return [Phrase(symbol, movers, times[first], times[last])]
        trees = []
        for rule in tables.rules_of[symbol]:
            splits = [(first, last)] if len(rule.children) == 1 else [(first, k, last) for k in range(first + 1, last)]
            for cuts in splits:
                parts = [sequences(c, movers, a, b) for c, a, b in zip(rule.children, cuts, cuts[1:], strict=False)]
                trees += [Phrase(symbol, movers, times[first], times[last], rule, kids) for kids in product(*parts)]
        return trees

    def sets(symbol):
        for rule in tables.rules_of[symbol]:
            if tables.symbols[symbol].team:
                scripts = (tree for m in lanes for tree in sequences(rule.children[0], m, 0, len(lanes[m]) - 1))
                options = ((script,) for script in scripts)
            else:
                options = product(*map(sets, rule.children))
            for children in options:
                movers = [mover for child in children for mover in child.movers]
                if len(set(movers)) == len(movers):
                    span = min(child.begin for child in children), max(child.end for child in children)
                    yield Phrase(symbol, tuple(movers), *span, rule, children)

    return sets(mission.symbol)
