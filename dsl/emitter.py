"""From a script to symbols: labels, factors, actions and handlers."""

from collections.abc import Callable, Sequence

from attrs import evolve, frozen

from skygram.dsl.diagnostics import Diagnostics
from skygram.dsl.evidence import Evidence
from skygram.dsl.labels import push_down
from skygram.dsl.lexicon import Draft, DraftRule, Functor, spell
from skygram.dsl.sugar import Piece, Sugar, optional, recognised
from skygram.engine.errors import InputError
from skygram.engine.script import (
    Choice,
    Each,
    Handler,
    Maybe,
    Part,
    Recognise,
    Repeat,
    Script,
    Step,
    Then,
    Together,
)
from skygram.engine.tables import PLAIN, Symbol, SymbolKind

RESUME = "resume"


@frozen
class Emitter:
    """Emits the scripts of one tactic or team."""

    sugar: Sugar
    evidence: Evidence
    diagnostics: Diagnostics
    resolve: Callable[[Step], Draft]
    interrupt_cost: float

    def whole(self, script: Script, what: str, resumed: Draft | None = None) -> Draft:
        """The symbol of a script that must fly something."""
        piece = self._emit(script, resumed)
        if piece.draft is None or not piece.present.chance:
            raise InputError(f"{what} flies nothing", hint="It needs a step. 'plain' stands for any flying.")
        if piece.absent.possible:
            raise InputError(f"every step of {what} is optional", hint="Make the whole optional where it is used.")
        return piece.draft

    def _emit(self, script: Script, resumed: Draft | None) -> Piece:
        """`resumed` is what `resume` stands for, and is given only at the tail of a handler."""
        sugar = self.sugar
        match script:
            case Step():
                return Piece(self._step(script, resumed))
            case Then(parts=parts):
                return sugar.chain(
                    [self._emit(p, resumed if i == len(parts) else None) for i, p in enumerate(parts, 1)]
                )
            case Choice():
                return sugar.choice(
                    [self._emit(option, resumed) for option in script.options], script.weights, script.origin
                )
            case Maybe():
                return optional(self._emit(script.body, resumed), script.chance, script.origin)
            case Recognise():
                return recognised(self._emit(script.body, resumed), script.weight)
            case Repeat():
                return sugar.repeat(self._emit(script.body, None), script)
            case Each() | Together():
                return self._layer("each" if isinstance(script, Each) else "together", self._emit(script.body, None))
            case Part():
                part = push_down(script)
                piece = self._emit(part.body, resumed)
                return piece._replace(draft=self._decorate(piece.draft, part)) if piece.draft else piece

    def _step(self, step: Step, resumed: Draft | None) -> Draft:
        with self.diagnostics.recovering(step.location or self.sugar.location):
            if step.name != RESUME:
                return self.resolve(step)
            if resumed is None or step.arguments or step.positional:
                raise InputError("'resume' can only be the last step of an 'on' handler, and takes no arguments")
            return resumed
        return self.sugar.lexicon.terminal(PLAIN)

    def _layer(self, kind: SymbolKind, piece: Piece) -> Piece:
        if piece.draft is None:
            return piece
        draft = self.sugar.lexicon.add(Symbol(kind, kind, location=self.sugar.location))
        draft.rules.append(DraftRule((piece.draft,)))
        return piece._replace(draft=draft)

    def _decorate(self, draft: Draft, part: Part) -> Draft:
        """Put a part's extras on a copy of its step's own symbol."""
        lexicon = self.sugar.lexicon
        if part.label and draft.symbol.label:
            labelled, draft = draft, self.sugar.hidden()
            draft.rules.append(DraftRule((labelled,)))
        symbol = self.annotated(draft.symbol, part)
        if not part.handlers:
            return lexicon.copy(draft, symbol)
        if symbol.kind == "stage":
            outer, inner = lexicon.add(_outer(symbol)), lexicon.copy(draft, _inner(symbol))
        else:
            outer, inner = self.sugar.hidden(), lexicon.copy(draft, evolve(symbol, label=None, draws=()))
            outer.symbol = evolve(outer.symbol, label=symbol.label, draws=symbol.draws)
        self.interrupt(outer, inner, part.handlers)
        return outer

    def annotated(self, symbol: Symbol, part: Part) -> Symbol:
        witnesses = self.evidence.witnesses([*part.first, *part.last], self.sugar.location)
        return evolve(
            symbol,
            label=part.label or symbol.label,
            factors=(*symbol.factors, *self.evidence.factors(part.where), *witnesses),
            draws=(*symbol.draws, *(draw.name for draw in part.draws)),
            first=(*part.first, *symbol.first),
            last=(*symbol.last, *part.last),
        )

    def split(self, outer: Draft) -> Draft:
        """Move a symbol's factors and actions to an inner one, so that they bind only its uninterrupted script."""
        inner = self.sugar.lexicon.add(_inner(outer.symbol))
        outer.symbol = _outer(outer.symbol)
        return inner

    def interrupt(self, outer: Draft, inner: Draft, handlers: Sequence[Handler]) -> None:
        """outer <= inner | prefix handler."""
        outer.rules.append(DraftRule((inner,)))
        begun = self.evidence.witnesses(inner.symbol.first, self.sugar.location)
        steady = [f for f in inner.symbol.factors if self.evidence.throughout(f) or f in begun]
        for handler in handlers:
            location = handler.location or self.sugar.location
            with self.diagnostics.recovering(location):
                factors = (*self.evidence.witnesses([handler.trigger], location), *steady)
                response = self.whole(handler.body, "this handler", outer)
                category = spell(Functor(outer, "/", response))
                prefix = Symbol(category, "prefix", factors=factors, trigger=handler.trigger, location=location)
                draft = self.sugar.lexicon.add(prefix)
                draft.rules.append(DraftRule((self.sugar.lexicon.terminal(PLAIN),)))
                rule = DraftRule((), self.interrupt_cost, "interrupt")
                self.sugar.lexicon.sugar.append((Functor(outer, "/", response), draft, response, rule))


def _outer(symbol: Symbol) -> Symbol:
    return evolve(symbol, factors=(), first=(), last=())


def _inner(symbol: Symbol) -> Symbol:
    category = symbol.name or symbol.category
    return Symbol(category, factors=symbol.factors, first=symbol.first, last=symbol.last, location=symbol.location)
