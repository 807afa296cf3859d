"""One finished run, and the recording, scene, account, plan and log that are read off it when they are wanted."""

import math
from collections import defaultdict
from collections.abc import Mapping, Set
from datetime import UTC, datetime
from functools import cached_property, partial

import numpy as np

from skygram.engine.account import Account, Phrase, company_of
from skygram.engine.errors import InputError
from skygram.engine.generator import layers
from skygram.engine.generator.course import Spell
from skygram.engine.generator.formation import Lead
from skygram.engine.generator.importance import Weight, weigh
from skygram.engine.generator.interpreter import Interpreter
from skygram.engine.generator.log import Log, activities_of, phases_of
from skygram.engine.generator.measuring import in_plane, model_of, tracks_of
from skygram.engine.generator.nodes import Node
from skygram.engine.generator.recipes import Demand, Recipes
from skygram.engine.generator.recorder import Recorder
from skygram.engine.generator.sampling import Sampler, Samples, velocities
from skygram.engine.plan import Plan, Point
from skygram.engine.plane import Plane
from skygram.engine.recording import Event, Recording
from skygram.engine.scene import Scene
from skygram.engine.tables import Mission
from skygram.engine.tracks import Mover
from skygram.engine.world import Actor, Member

EPOCH = datetime(2026, 1, 1, 10, tzinfo=UTC)
"""Fixed, so that one seed gives the same bytes."""


class Sortie:
    def __init__(self, name: str, mission: Mission | None, root: Node, interpreter: Interpreter) -> None:
        self.name, self.mission, self.root, self.interpreter = name, mission, root, interpreter
        self.world, self.tables = interpreter.world, interpreter.world.tables
        self.holders: dict[Node, Node] = {}
        """For each team of the set layer, the root whose child is what it flew."""
        self.leads: dict[Node, Lead] = {}
        self.sites: dict[Member, Actor] = {}
        self.end = 0.0
        self.candidates, self.effective_sample_size = 0, 0.0
        self._sampler = Sampler(interpreter.step)

    @cached_property
    def plane(self) -> Plane:
        origin = self.world.origin
        if not origin:
            return Plane()
        if (
            not isinstance(origin, tuple)
            or [type(angle) for angle in origin] != [float, float]
            or abs(origin[1]) > math.pi / 2
        ):
            raise InputError("parameter 'origin' must be a longitude and a latitude, such as [-150 deg, 30 deg]")
        return Plane((math.degrees(origin[0]), math.degrees(origin[1])))

    @cached_property
    def events(self) -> tuple[Event, ...]:
        """What actions did, and when each mover left the ground, met it again, or went out of the recording."""
        events = list(self.world.events)
        for member in self.movers:
            time, _, height = self._samples[member]
            aloft = height > 0
            changes = np.flatnonzero(aloft[1:] != aloft[:-1])
            events += [
                Event(float(time[i + aloft[i]]), "landing" if aloft[i] else "take_off", member.id) for i in changes
            ]
            if aloft[-1] and member.lost is None and time[-1] + self._sampler.step <= self.end:
                events.append(Event(float(time[-1]), "left_area", member.id))
        return tuple(sorted(events, key=lambda event: event.time))

    @cached_property
    def recording(self) -> Recording:
        """The true tracks, and the kinds of event that a recorder would hold."""
        kinds = self.tables.parameters.get("recorded_events", ())
        return Recording(
            Recorder(self.world, self._sampler, self.plane, self.end).tracks(self._samples, self.sites),
            tuple(event for event in self.events if event.kind in kinds),
            EPOCH,
            geographic=self.plane.centre is not None,
            title=self.name,
        )

    @cached_property
    def scene(self) -> Scene:
        """The true samples, with no cleaning."""
        flown = [self._samples[member] for member in self.movers]
        step = self._sampler.step
        tracks = tracks_of(
            (
                Mover(((m.id, float(own.time[0]), float(own.time[-1])),), m.name, m.unit.team.side, period=step)
                for m, own in zip(self.movers, flown, strict=True)
            ),
            step,
            np.cumsum([0, *(len(own.time) for own in flown)]),
            Samples._make(np.concatenate(column) for column in zip(*flown, strict=True)),
            np.concatenate([velocities(self._spells[m], self._samples[m].time) for m in self.movers]),
        )
        return Scene(self.recording, self.plane, tracks, self.tables.parameters, self.events, self.plan)

    @cached_property
    def account(self) -> Account:
        step, background = self._sampler.step, self._background()
        flown = [(self._spells[member], self._samples[member]) for member in self.movers]
        return Account(
            segments=tuple(layers.segments_of(spells, samples, step) for spells, samples in flown),
            activities=tuple(layers.activities_of(mover, *own, step, background) for mover, own in enumerate(flown)),
            groups=self._groups,
            mission=self.phrase,
            places=in_plane(self._places),
        )

    @cached_property
    def phrase(self) -> Phrase | None:
        """The grammar tree, with the rules that were used."""
        if self.mission is None:
            return self._flown(self.root)
        phrases: dict[Node, Phrase] = {}
        for node in reversed(list(self.root.walk())):
            if node in self.holders and (flown := self._flown(self.holders[node])):
                phrases[node] = flown
            elif children := tuple(phrases[child] for child in node.children if child in phrases):
                movers = tuple(mover for child in children for mover in child.movers)
                begin, end = min(child.begin for child in children), max(child.end for child in children)
                phrases[node] = Phrase(node.symbol, movers, begin, end, node.rule, children)
        return phrases.get(self.root)

    @cached_property
    def plan(self) -> Plan:
        """What the first team's side was briefed to do."""
        if self.mission is None:
            return Plan(places=self._points(dict.fromkeys(self._places, 0.0)))
        side = next(iter(self.leads.values())).unit.team.side
        roles: dict[str, tuple[str, ...]] = defaultdict(tuple)
        for member in self.movers:
            if member.unit.team.side == side:
                roles[member.unit.team.role or member.unit.team.name] += (member.id,)
        briefed = [place for place in self.mission.places if place.position is None or place.finder or place.radius]
        places = self._points({place.name: place.radius for place in briefed})
        return Plan(self.mission.name, side, dict(roles), places, dict(self.world.windows))

    @cached_property
    def log(self) -> Log:
        notes, ranks = self.world.notes, self.tables.parameters.get("activity_ranks", ())
        end = float(self._sampler.clock(self.end - self._sampler.step, self.end)[-1])
        activities = {}
        for member in self.movers:
            time = self._samples[member].time
            last = end if member.lost is not None else float(time[-1])
            activities[member.id] = activities_of(member, notes, float(time[0]), last, ranks)
        return Log(
            end,
            self.events,
            tuple((n.time, n.name, n.source) for n in notes if n.kind == "remark"),
            phases_of(notes, end),
            {id: periods for id, periods in activities.items() if periods},
            {note.name: note.value or "" for note in notes if note.kind == "objective"},
            {note.name: note.value or "" for note in notes if note.kind == "contract"},
            self.candidates,
            self.effective_sample_size,
        )

    def weight(self, recipes: Recipes, undecided: Set[Demand]) -> Weight:
        """The weight of the factors that could be judged only now."""
        set_layer = self.root.walk() if self.mission else ()
        undecided = {*undecided, *(demand for node in set_layer for demand in recipes[node.symbol].reviewed)}
        if not undecided or not self.phrase:
            return Weight()
        alike: dict[int, list[Phrase]] = defaultdict(list)
        for phrase in self.phrase.walk():
            if phrase.departure is None and not (phrase.rule and phrase.rule.use == "interrupt"):
                alike[phrase.symbol].append(phrase)
        model = model_of(self.scene, self.interpreter, company_of(self.scene.tracks, self._groups))
        return weigh(
            (demand, model.measure(demand.factor.subject, model.spans_of(phrases), model.parts_of(phrases)))
            for symbol, phrases in alike.items()
            for demand in recipes[symbol].reviewed
            if demand in undecided
        )

    @cached_property
    def _spells(self) -> Mapping[Member, list[Spell]]:
        leads = self.leads.values()
        return {member: lead.spells_of(number) for lead in leads for number, member in enumerate(lead.unit.members)}

    @cached_property
    def _samples(self) -> Mapping[Member, Samples]:
        samples = {
            member: self._sampler.member(spells, self.end if member.lost is None else member.lost)
            for member, spells in self._spells.items()
            if spells
        }
        for member, site in self.sites.items():
            time = self._sampler.clock(site.trajectory.begin, site.trajectory.begin + self._sampler.step)[:1]
            samples[member] = Samples(time, np.array([site.position(0.0)]), np.zeros(1))
        return {member: own for member, own in samples.items() if len(own.time) and own.time[0] <= self.end}

    @cached_property
    def movers(self) -> Mapping[Member, int]:
        moving = (member for member, own in self._samples.items() if len(own.time) > 1)
        return {member: index for index, member in enumerate(moving)}

    @property
    def _places(self) -> Mapping[str, complex]:
        return {name: place for name, place in self.world.places.items() if name}

    def _points(self, radii: Mapping[str, float]) -> Mapping[str, Point]:
        at = np.array([self._places[name] for name in radii], complex)
        points = zip(radii, *(values.tolist() for values in self.plane.unproject(at.imag, at.real)), strict=True)
        return {name: Point(x, y, radii[name] or None) for name, x, y in points}

    def _flown(self, holder: Node) -> Phrase | None:
        members = [member for member in self.leads[holder].unit.members if member in self.movers]
        lives = [(self.movers[m], float(self._samples[m].time[0]), float(self._samples[m].time[-1])) for m in members]
        if not lives or not self.leads[holder].course.pieces:
            return None
        return holder.children[0].phrase(
            partial(_present, lives, self._sampler.step), self.leads[holder].trajectory.begin
        )

    def _background(self) -> int | None:
        """The stage of the likeliest activity."""
        tables = self.tables
        rules = tables.rules_of[tables.activity] if tables.activity is not None else ()
        names = tables.activity_names[:1]
        return next((rule.children[0] for rule in rules if tables.symbols[rule.children[0]].name in names), None)

    @cached_property
    def _groups(self) -> tuple[Phrase, ...]:
        groups: list[Phrase] = []
        near = self.interpreter.number("together_within")
        for lead in self.leads.values() if self.tables.groups else ():
            first, *wingmen = lead.unit.members
            own = self._samples[first] if first in self.movers else None
            presences = [(self.movers[first], float(own.time[0]), float(own.time[-1]))] if own else []
            for member in filter(self.movers.__contains__, wingmen):
                spans = layers.company(self._spells[member], self._samples[member], own, near)
                presences += [(self.movers[member], begin, end) for begin, end in spans]
            groups += layers.groups_of(self.tables.groups[0], presences, self._sampler.step)
        return tuple(groups)


def _present(lives: list[tuple[int, float, float]], step: float, begin: float, end: float) -> tuple[int, ...]:
    """The movers that last beyond `begin`, led by one that lasts to `end`."""
    present = [life for life in lives if life[2] > begin] or lives
    return tuple(mover for mover, _, last in sorted(present, key=lambda life: -min(life[2], end - step)))
