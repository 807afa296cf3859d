"""From the syntax of a body to its script, with arguments substituted and conditions settled."""

from collections.abc import Iterable
from typing import Any

from attrs import evolve

from skygram.dsl import limits, syntax
from skygram.dsl.binding import split_arguments
from skygram.dsl.context import Context
from skygram.dsl.evidence import Evidence
from skygram.dsl.labels import as_part, labels_in
from skygram.dsl.resolver import Resolver
from skygram.dsl.tracing import Origin, is_literal
from skygram.dsl.values import counts_of
from skygram.engine.errors import InputError, did_you_mean
from skygram.engine.expressions import Call, calls
from skygram.engine.script import Choice, Each, Handler, Maybe, Part, Recognise, Repeat, Script, Step, Then, Together
from skygram.engine.tables import PLAIN

CATEGORY = "<category>"
"""The name of a step that is a category with slashes. Its arguments are the category's syntax and its file."""


class Lowering:
    def __init__(self, resolver: Resolver, evidence: Evidence) -> None:
        self._resolver, self._evidence = resolver, evidence
        self._recovering = resolver.diagnostics.recovering

    def script(self, node: syntax.Body, context: Context) -> Script:
        location = context.locate(node)
        with self._recovering(location), self._resolver.nested(location):
            return self._script(node, context)
        return Step(PLAIN)

    def _script(self, node: syntax.Body, context: Context) -> Script:
        match node:
            case syntax.Reference():
                return self._step(node, context)
            case syntax.Operation():
                return Step(CATEGORY, positional=(node, context.source), location=context.locate(node))
            case syntax.Sequence():
                return Then(*(self.script(part, context) for part in node.parts))
            case syntax.Choice():
                return self._choice(node, context)
            case syntax.Wrapped():
                return self._wrapped(node, context)
            case syntax.Conditional():
                chosen = node.body if self._resolver.truth(node.condition, context) else node.otherwise
                return self.script(chosen, context) if chosen else Then()
            case syntax.Labelled():
                body = self.script(node.body, context)
                return evolve(as_part(body), label=node.label)
            case syntax.Block():
                if stray := next((item for item in node.items if isinstance(item, syntax.Attribute)), None):
                    hint = "A step's block holds 'where', 'do', 'finally' and 'on'. Its arguments go in brackets."
                    raise InputError(f"'{stray.key}:' does not belong here", context.locate(stray), hint)
                return self.part(self.script(node.body, context), node.items, context, syntax.labels(node.body))

    def _step(self, node: syntax.Reference, context: Context) -> Script:
        if node.path:
            raise InputError(f"a step's name has no dots: '{context.quote(node)}'")
        name, passed = node.name, context.arguments.get(node.name)
        if passed and passed.sort in ("tactic", "word", "text"):
            name = self._resolver.conform(passed, "text", context).constant
        arguments, goals = [], []
        for item in node.arguments or ():
            if isinstance(item.key, syntax.Expression):
                subject = self._resolver.known_value(item.key, context.calling("feature"))
                goals.append(self._evidence.goal_of(subject, self._resolver.value(item.value, context), context))
            else:
                arguments.append(item)
        positional, named = split_arguments(evolve(node, arguments=tuple(arguments)))
        values = [self._resolver.value(item, context) for item in positional]
        keywords = {key: self._resolver.value(item, context) for key, item in named.items()}
        step = Step(name, keywords, values, context.locate(node))
        return Part(step, goals) if goals else step

    def _choice(self, node: syntax.Choice, context: Context) -> Script:
        weights = [self._resolver.number(weight, context) if weight else 1.0 for weight in node.weights]
        if not any(weights):
            raise InputError("every branch has weight 0")
        # A branch of weight 0 is not looked at, so it can end a recursion or name what another variant declares.
        options = [self.script(option, context) for option, weight in zip(node.options, weights, strict=True) if weight]
        written = self._resolver.tracing and all(weights) and all(map(is_literal, filter(None, node.weights)))
        origin = Origin(context.source, node) if written else None
        return Choice(*options, weights=list(filter(None, weights)), origin=origin)

    def _wrapped(self, node: syntax.Wrapped, context: Context) -> Script:
        chance = self._resolver.chance(node.chance, context) if node.chance else None
        least, most = counts_of(self._resolver.known_value(node.count, context)) if node.count else (1, None)
        if node.operator == "repeat":
            _check_repeat(least, most, chance)
        elif chance == 0:
            return Then()
        if most == 0:
            return Then()
        body = self.script(node.body, context)
        given: list[Any] = [] if chance is None else [chance]
        origin = self._origin(node, context) if self._resolver.tracing else None
        match node.operator:
            case "?" | "chance":
                return evolve(Maybe(body, *given), origin=origin)
            case "*":
                return Repeat(body, 0, origin=origin)
            case "+" | "repeat":
                return evolve(Repeat(body, least, None if given else most, *given), origin=origin)
            case "recognise":
                return Recognise(body, *given)
        return Each(body) if node.operator == "each" else Together(body)

    def _origin(self, node: syntax.Wrapped, context: Context) -> Origin | None:
        if node.chance:
            return self._resolver.value(node.chance, context).origin
        return Origin(context.source, node) if node.operator in ("?", "+", "*") else None

    def part(self, body: Script, items: Iterable[syntax.Node], context: Context, labels: Iterable[str]) -> Part:
        """Attach the factors, actions and handlers among `items`. Their clauses may name `labels`."""
        known = set(labels)
        # A clause on a step that the parameters leave out goes with the step.
        left_out = known.difference(labels_in(body))
        where, handlers = [], []
        actions: dict[str, list[Call]] = {"do": [], "finally": []}
        for item in items:
            with self._recovering(context.locate(item)):
                if isinstance(item, syntax.Factor):
                    clause = self._evidence.read(item, context)
                    if left_out.isdisjoint(_labels_named(clause.subject, known)):
                        where.append(clause)
                elif isinstance(item, syntax.Action):
                    actions[item.when].append(self._resolver.call(item.call, context, "action"))
                elif isinstance(item, syntax.Handler):
                    trigger = self._resolver.call(item.trigger, context, "trigger")
                    handlers.append(Handler(trigger, self.script(item.body, context), context.locate(item)))
        return Part(body, where, None, actions["do"], actions["finally"], handlers)


def _check_repeat(least: int, most: int | None, chance: float | None) -> None:
    if (most or 0) > limits.REPEATS:
        raise InputError(f"a count of repeats may be at most {limits.REPEATS}", hint="Write 'step+' for any number.")
    if chance is not None and most not in (None, least):
        raise InputError("'repeat' takes a range or a chance, not both", hint="'repeat 2 chance 50 %' is two or more.")
    if chance == 1:
        raise InputError("with a chance of 100 %, this would repeat for ever")


def _labels_named(subject: Any, known: set[str]) -> list[str]:
    named = [call.of[0] for call in calls(subject) if call.of]
    for label in named:
        if label not in known:
            hint = did_you_mean(label, known) if known else f"Label a step by writing '{label}: step'."
            raise InputError(f"nothing here is called '{label}'", hint=hint)
    return named
