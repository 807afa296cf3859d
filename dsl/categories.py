"""The categories and combinators that a grammar declares."""

from collections.abc import Sequence
from typing import cast

from skygram.dsl import limits, syntax
from skygram.dsl.combinators import Closure, Combinator, Item, Pattern, Slashed, apply_sugar, letters
from skygram.dsl.diagnostics import Diagnostics, suggest
from skygram.dsl.lexicon import Category, Draft, DraftRule, Functor, Layer, Lexicon, size, spell
from skygram.dsl.reading import Source
from skygram.dsl.sources import Declared, Namespace, declared
from skygram.engine.errors import InputError
from skygram.engine.tables import Symbol


class Categories:
    def __init__(self, sources: Sequence[Source], lexicon: Lexicon, diagnostics: Diagnostics) -> None:
        self._lexicon = lexicon
        self.names = Namespace("category", declared(sources, syntax.Category), diagnostics)
        self.atoms: dict[tuple[Declared[syntax.Category], Layer], Draft] = {}
        self._functors: dict[Functor, Draft] = {}
        self._entered: dict[Category, None] = {}
        self.entries: list[tuple[Draft, Draft]] = []
        """Each lexical entry: a category, and what is entered under it."""
        self.unapplied: list[Functor] = []
        """The hidden categories that the combinators leave unused."""
        self.switched_off: set[Draft] = set()
        """The categories that have lost an entry to a weight of 0."""
        self.set_replacements: list[tuple[Category, Category, float]] = []
        self.combinators: list[Combinator] = []
        for layer in ("sequence", "set"):
            own = [d for d in declared(sources, syntax.Combinator) if d.node.layer == layer]
            for declaration in Namespace(f"{layer} combinator", own, diagnostics).in_force():
                with diagnostics.recovering(declaration.location):
                    self.combinators.append(self._combinator(declaration))

    def resolve(self, node: syntax.Expression, source: Source, layer: Layer) -> Category:
        if isinstance(node, syntax.Reference) and node.bare:
            return self.atom(node.name, source, layer, node.at)
        if not isinstance(node, syntax.Operation):
            raise InputError("expected a category", source.locate(node.at))
        result, argument = (self.resolve(operand, source, layer) for operand in node.operands)
        functor = Functor(result, node.operator, argument)
        if size(functor) > limits.CATEGORY_ATOMS:
            raise InputError(f"a category may have at most {limits.CATEGORY_ATOMS} names", source.locate(node.at))
        return functor

    def atom(self, name: str, source: Source | None, layer: Layer, at: int = 0) -> Draft:
        if name not in self.names:
            hint = suggest(name, self.names, f"Declare it with 'category {name}'.")
            raise InputError(f"there is no category '{name}'", source.locate(at) if source else None, hint)
        versions = self.names.versions(name, source)
        key = (versions[0], layer)
        if key not in self.atoms:
            plural = any(version.node.plural for version in versions)
            self.atoms[key] = self._lexicon.add(Symbol(name, location=versions[0].location), layer, plural=plural)
        return self.atoms[key]

    def draft(self, category: Category) -> Draft:
        """The symbol of a category."""
        if isinstance(category, Draft):
            return category
        if category not in self._functors:
            result = self.draft(category.result)
            symbol = Symbol(spell(category), location=result.symbol.location)
            self._functors[category] = self._lexicon.add(symbol, result.layer)
        return self._functors[category]

    def enter(self, category: Category, child: Draft, weight: float) -> Draft:
        """Add a lexical entry. One of weight 0 is left out."""
        parent = self.draft(category)
        if weight:
            parent.rules.append(DraftRule((child,), weight))
            self._entered[category] = None
            self.entries.append((parent, child))
        else:
            self.switched_off.add(parent)
        return parent

    def close(self) -> None:
        self.unapplied = apply_sugar(self._lexicon, self.combinators)
        for layer in ("sequence", "set"):
            closure = Closure(self._lexicon, self.of_layer(layer), lambda item: self.draft(item.category))
            closure.close(Item(category) for category in self._entered if self.draft(category).layer == layer)

    def of_layer(self, layer: str) -> list[Combinator]:
        return [combinator for combinator in self.combinators if combinator.layer == layer]

    def _combinator(self, declaration: Declared[syntax.Combinator]) -> Combinator:
        node, layer = declaration.node, cast(Layer, declaration.node.layer)
        if len(node.inputs) > limits.CATEGORY_ATOMS:
            raise InputError(f"a combinator may have at most {limits.CATEGORY_ATOMS} inputs")
        *inputs, output = (self._pattern(part, declaration.source, layer) for part in (*node.inputs, node.output))
        if unbound := letters(output).difference(*map(letters, inputs)):
            raise InputError(
                f"'{min(unbound)}' stands in the result but in no input", declaration.source.locate(node.output.at)
            )
        return Combinator(node.name, layer, tuple(inputs), output, declaration.location)

    def _pattern(self, node: syntax.Expression, source: Source, layer: Layer) -> Pattern:
        if isinstance(node, syntax.Operation):
            result, argument = (self._pattern(operand, source, layer) for operand in node.operands)
            return Slashed(result, node.operator, argument)
        name = cast(syntax.Reference, node).name
        return name if len(name) == 1 else self.atom(name, source, layer, node.at)
