"""Tactics: one stage for each distinct list of arguments, whether a .sky file or a plugin defines it."""

from collections import Counter, deque
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from attrs import evolve

from skygram.dsl import limits, syntax
from skygram.dsl.binding import bind, requirements
from skygram.dsl.categories import Categories
from skygram.dsl.context import Context
from skygram.dsl.definitions import RESERVED, body_of, property_of, purpose_of, weight_of
from skygram.dsl.diagnostics import suggest
from skygram.dsl.emitter import RESUME, Emitter
from skygram.dsl.evidence import Evidence
from skygram.dsl.formals import arguments_of, is_required
from skygram.dsl.labels import push_down
from skygram.dsl.lexicon import Draft, DraftRule, Lexicon, spell
from skygram.dsl.lowering import CATEGORY, Lowering
from skygram.dsl.operators import distribution_of
from skygram.dsl.plugin_scripts import build_script
from skygram.dsl.reading import Source
from skygram.dsl.resolver import Resolver
from skygram.dsl.sources import Declared, Namespace
from skygram.dsl.sugar import Sugar
from skygram.dsl.tracing import Origin, is_literal
from skygram.dsl.values import Value
from skygram.engine.errors import InputError, Location, did_you_mean
from skygram.engine.expressions import Constant
from skygram.engine.script import Draw, Part, Step, TacticPlugin
from skygram.engine.tables import MEMBER, PLAIN, Symbol


class Tactics:
    def __init__(
        self,
        names: Namespace[syntax.Tactic],
        sources: Sequence[Source],
        lexicon: Lexicon,
        categories: Categories,
        resolver: Resolver,
        evidence: Evidence,
        interrupt_cost: float,
    ) -> None:
        self.names, self.lowering = names, Lowering(resolver, evidence)
        self._lexicon, self._categories, self._resolver, self._evidence = lexicon, categories, resolver, evidence
        self._registry, self._diagnostics = resolver.registry, resolver.diagnostics
        self._sources = {source.name: source for source in sources}
        self._interrupt_cost = interrupt_cost
        self._stages: dict[Hashable, Draft] = {}
        self._instances: Counter[str | None] = Counter()
        self._pending: deque[tuple[Location | None, Callable[[], None]]] = deque()
        self.by_default: dict[str, Draft] = {}
        """The stage of each tactic that needs no arguments."""
        self.entries: list[Draft] = []
        """The categories that have a tactic as an entry."""
        self.weights: dict[tuple[Draft, Draft], tuple[Origin, float]] = {}

    def declare(self) -> None:
        for declaration in self.names.in_force():
            with self._diagnostics.recovering(declaration.location):
                self._declare(declaration)

    def adopt_plugins(self) -> None:
        """Keep the tactic plugins that need no arguments, unless they need tactics that this grammar lacks."""
        for name, plugin in self._registry.tactics.items():
            callable_bare = name not in self.names and not any(requirements(plugin.parameters).values())
            if callable_bare and self._diagnostics.succeeds(partial(self._emit_now, Step(name))):
                self.by_default[name] = self.step(Step(name))

    def _emit_now(self, step: Step) -> None:
        self.step(step)
        self.finish()

    def check_steps(self, bodies: Iterable[syntax.Body], context: Context, passed: Container[str] = ()) -> None:
        """Look up every step's name, so that a slip shows even in a branch or a tactic that is not used today."""
        for node in syntax.walk(*bodies):
            if isinstance(node, syntax.Reference) and node.name != RESUME and node.name not in passed:
                with self._diagnostics.recovering(context.locate(node)):
                    self._callee(Step(node.name), context)

    def _declare(self, declaration: Declared[syntax.Tactic]) -> None:
        node, source = declaration.node, declaration.source
        if node.name in (PLAIN, MEMBER, RESUME, *self._registry.kinematics):
            raise InputError(f"'{node.name}' is already a step of its own", hint="Give the tactic another name.")
        if node.name in RESERVED:
            raise InputError(f"'{node.name}' is a word of the language", hint="Give the tactic another name.")
        categories = [self._categories.resolve(category, source, "sequence") for category in node.categories]
        required = [formal.name for formal in node.formals if is_required(formal)]
        if required and categories:
            hint = f"Give it one, or enter a call: 'replace {node.name}(...) => {spell(categories[0])}'."
            raise InputError(f"'{node.name}' has a category, so '{required[0]}' needs a default", hint=hint)
        bodies = [body_of(node, Context(source)), *(handler.body for handler in node.each(syntax.Handler))]
        self.check_steps(bodies, Context(source), [formal.name for formal in node.formals])
        if not required:
            stage = self.by_default[node.name] = self._sky_stage(declaration, {})
            context = Context(source, arguments=arguments_of(node.formals, {}, Context(source), self._resolver))
            weight = weight_of(node, context, self._resolver)
            self.entries += [self._categories.enter(category, stage, weight) for category in categories]
            written = property_of(node, "weight", context)
            if len(categories) == 1 and weight and (written is None or is_literal(written)):
                self.weights[self.entries[-1], stage] = Origin(source, node), weight

    def finish(self) -> None:
        """Emit the bodies of all the stages that were called. A queue keeps long chains of calls off the stack."""
        while self._pending:
            location, emit = self._pending.popleft()
            with self._diagnostics.recovering(location):
                emit()

    def emitter(self, owner: str, location: Location | None) -> Emitter:
        sugar = Sugar(self._lexicon, owner, location)
        return Emitter(sugar, self._evidence, self._diagnostics, self.step, self._interrupt_cost)

    def step(self, step: Step) -> Draft:
        """The symbol that a step stands for, with a factor for each argument that names a feature."""
        if step.name == CATEGORY:
            node, written_in = step.positional
            return self._categories.draft(self._categories.resolve(node, written_in, "sequence"))
        source = self._sources.get(step.location.file) if step.location else None
        context = Context(source or Source("", ""))
        required, instantiate = self._callee(step, context)
        features = self._registry.functions["feature"]
        values: Mapping[str, Value] = step.arguments
        for key, value in values.items():
            if key not in required and key not in features:
                hint = did_you_mean(key, [*required, *features])
                raise value.refuse(f"'{key}' is neither a parameter of '{step.name}' nor a feature", hint)
        named = {key: value for key, value in values.items() if key in required}
        draft = instantiate(bind(step.name, required, step.positional, named, step.location))
        goals = [self._evidence.goal(key, value, context) for key, value in values.items() if key not in required]
        if not goals:
            return draft
        factors = (*draft.symbol.factors, *self._evidence.factors(goals))
        return self._lexicon.copy(draft, evolve(draft.symbol, factors=factors))

    def _callee(self, step: Step, context: Context) -> tuple[Mapping[str, bool], Callable[[dict[str, Value]], Draft]]:
        name, registry = step.name, self._registry
        if name == PLAIN or name in registry.kinematics:
            return {}, lambda _: self._lexicon.terminal(name)
        if name in self.names:
            declaration = self.names.find(name, context.source)
            return {f.name: is_required(f) for f in declaration.node.formals}, partial(self._sky_stage, declaration)
        if plugin := registry.tactics.get(name):
            return requirements(plugin.parameters), partial(self._plugin_stage, plugin, context, step.location)
        if name in self._categories.names:
            return {}, lambda _: self._categories.atom(name, context.source, "sequence")
        known = [PLAIN, RESUME, *registry.kinematics, *self.names, *registry.tactics, *self._categories.names]
        raise InputError(f"there is no tactic, kinematic or category '{name}'", hint=suggest(name, known))

    def _sky_stage(self, declaration: Declared[syntax.Tactic], given: Mapping[str, Value]) -> Draft:
        node, source = declaration.node, declaration.source
        arguments = arguments_of(node.formals, given, Context(source), self._resolver)
        key = (declaration, *arguments.values())
        if key not in self._stages:
            context = Context(source, arguments=arguments)
            draws = [self._draw(node.name, draw, arguments, context) for draw in node.each(syntax.Draw)]
            body = self.lowering.script(body_of(node, context), context)
            part = self.lowering.part(body, node.items, context, syntax.labels(*node.bodies))
            category = node.name
            if node.categories:
                category = spell(self._categories.resolve(node.categories[0], source, "sequence"))
            symbol = Symbol(category, "stage", node.name, location=declaration.location, **purpose_of(node, context))
            self._stages[key] = self._stage(symbol, evolve(part, draws=draws))
        return self._stages[key]

    def _draw(self, tactic: str, node: syntax.Draw, arguments: dict[str, Value], context: Context) -> Draw:
        """Add a draw to the names that the tactic's body can use."""
        if node.name in arguments:
            raise InputError(f"'{node.name}' is already a parameter or a draw of '{tactic}'", context.locate(node))
        value = self._resolver.known_value(node.distribution, context)
        draw = Draw(f"{tactic}.{node.name}", distribution_of(value))
        # Drawing again from a value that an outer tactic has drawn keeps that value.
        name = value.draw or draw.name
        arguments[node.name] = evolve(value, expression=Constant(draw.distribution), draw=name, text=node.name)
        return draw

    def _plugin_stage(
        self, plugin: TacticPlugin, context: Context, at: Location | None, given: dict[str, Value]
    ) -> Draft:
        arguments = tuple(
            self._resolver.conform(given[p.name], p.sort, context).plain if p.name in given else p.default
            for p in plugin.parameters
        )
        folder = context.source.folder or Path()
        key = (plugin.name, folder, arguments)
        if key not in self._stages:
            part = build_script(plugin, folder, arguments, at, self._evidence)
            symbol = Symbol(plugin.name, "stage", plugin.name, task=plugin.task, intent=plugin.intent, location=at)
            self._stages[key] = self._stage(symbol, part)
        return self._stages[key]

    def _stage(self, symbol: Symbol, part: Part) -> Draft:
        """The stage's symbol is complete at once, so that callers can copy it. Its rules come later."""
        self._instances[symbol.name] += 1
        if self._instances[symbol.name] > limits.INSTANCES:
            message = f"'{symbol.name}' is called with more than {limits.INSTANCES:,} different lists of arguments"
            hint = "A tactic that calls itself with new arguments needs an 'if' that ends the recursion."
            raise self._diagnostics.stop(message, symbol.location, hint)
        emitter = self.emitter(symbol.name or "", symbol.location)
        part = push_down(part)
        stage = self._lexicon.add(emitter.annotated(symbol, part))
        inner = emitter.split(stage) if part.handlers else stage

        def emit() -> None:
            if part.handlers:
                emitter.interrupt(stage, inner, part.handlers)
            inner.rules.append(DraftRule((emitter.whole(part.body, f"'{symbol.name}'"),)))

        self._pending.append((symbol.location, emit))
        return stage
