"""Small counter-air missions, flown by a plain autopilot that owes nothing to the generator.

Home is at the origin and the target 150 nm to the east. Points are complex numbers, in metres.
"""

from functools import cache

import numpy as np

from skygram.debriefing import debrief
from skygram.engine.plan import Plan, Point
from skygram.engine.recording import Event, Recording, Track
from skygram.grammars import load_grammar

NM, SPEED, RATE = 1852.0, 230.0, np.radians(2.4)
TARGET = 150 * NM
STATIONS = {"BUICK": 22j, "CHEVY": -22j, "HARLY": 8j}
ROLES = {"BUICK": "escort", "CHEVY": "escort", "HARLY": "sead", "THUD": "strike"}


@cache
def oca():
    return load_grammar("oca")


class Pilot:
    """Flies a second at a time. Turns are positive to the left."""

    def __init__(self, start, wind=0j):
        self.path, self.headings, self.wind = [start], [0.0], wind

    @property
    def now(self):
        return len(self.path) - 1

    def step(self, turn=0.0):
        self.headings.append(self.headings[-1] + turn)
        self.path.append(self.path[-1] + SPEED * np.exp(1j * self.headings[-1]) + self.wind)

    def straight(self, seconds):
        for _ in range(round(seconds)):
            self.step()

    def turn(self, degrees):
        seconds = round(abs(np.radians(degrees)) / RATE)
        for _ in range(seconds):
            self.step(np.radians(degrees) / seconds)

    def make_for(self, point, stop=2 * NM, until=np.inf):
        while abs(point - self.path[-1]) > stop and self.now < until:
            error = np.angle((point - self.path[-1]) * np.exp(-1j * self.headings[-1]))
            self.step(np.clip(error / 3, -RATE, RATE))

    def orbit(self, until, leg=50, way=1):
        for second in range(max(round(until) - self.now, 0)):
            self.step(way * RATE * (second % (75 + leg) < 75))

    def go_home(self, end):
        self.make_for(0.3j * self.path[0].imag, until=end)
        self.straight(end - self.now)

    def track(self, id, number=0, lost=None, **labels):
        place = np.array(self.path) + number * (-300 + 700j) * np.exp(1j * np.array(self.headings))
        place = place[: None if lost is None else lost + 1]
        position = np.column_stack([place.real, place.imag, np.full(len(place), 7000.0)])
        return Track(id, np.arange(len(place), dtype=float), position, removed=lost, **labels)


class Sortie:
    """The base scenario, and each way of departing from it. `truth` has what the script did."""

    def __init__(
        self,
        *,
        spins=0,
        spin_from_hold=False,
        lean=None,
        fumble=None,
        late=0,
        escort_lost=(),
        abort=None,
        wrong_target=False,
        neutral=False,
        absent=(),
        early_return=(),
        unbriefed_orbit=False,
        millertime="MILLERTIME",
        wind=0j,
        way=1,
        hold=400,
    ):
        self.calls, self.tracks, self.phases = [], [], {"escort_push": 0}
        self.wind, self.way = wind, way
        self.abort = None if abort is None else 760 + abort
        strike = self._strike(hold, spins, spin_from_hold, lean, fumble)
        recall = self.abort or strike.now
        self.calls.append((recall, "ABORT" if self.abort else millertime))
        self.phases["egress"], self.end = strike.now, strike.now + 700
        release = None if self.abort else strike.now - 12
        strike.go_home(self.end)
        self.pilots = {"THUD": strike}
        for name, station in STATIONS.items():
            if name not in absent:
                leaves = self.fumbled if fumble == "broken" else 700 if name in early_return else recall + 10 + late
                self.pilots[name] = self._cover(station, leaves, unbriefed_orbit and name == "HARLY")
        self._populate(escort_lost, release, wrong_target, neutral)

    def _strike(self, hold, spins, spin_from_hold, lean, fumble):
        pilot = Pilot(40 * NM, self.wind)
        pilot.orbit(hold, leg=25, way=self.way)
        if spin_from_hold:
            self.calls.append((pilot.now - 30, "SPIN"))
            pilot.turn(360 * self.way)
        self.phases["striker_push"] = pilot.now
        pilot.make_for(TARGET, until=self.abort + 10 if self.abort else pilot.now + 300)
        if self.abort:
            return pilot
        for _ in range(abs(spins)):
            self.calls.append((pilot.now - 8, "SPIN"))
            pilot.turn(-360 if spins > 0 else -15)
        if lean:
            self.calls.append((pilot.now - 8, "LEAN"))
            pilot.turn(35 if lean != "ignored" else 0)
            pilot.straight(25 if lean == "brief" else 90)
        pilot.make_for(TARGET, stop=10 * NM)
        self.phases["time_on_target"] = pilot.now
        pilot.make_for(TARGET, stop=4 * NM)
        if fumble:
            self.fumbled = pilot.now
            self.calls.append((pilot.now, "FUMBLE"))
            pilot.turn(360 * self.way)
        pilot.straight(14)
        return pilot

    def _cover(self, station, leaves, unbriefed_orbit):
        pilot = Pilot((45 + station) * NM, self.wind)
        if unbriefed_orbit:
            pilot.straight(150)
            pilot.turn(360)
        pilot.make_for((120 + station) * NM, until=leaves)
        pilot.orbit(leaves, way=self.way)
        pilot.go_home(self.end)
        return pilot

    def _populate(self, escort_lost, release, wrong_target, neutral):
        for name, pilot in self.pilots.items():
            for number in (0, 1):
                id = f"{name} {number + 1}"
                lost = 756 + 2 * escort_lost.index(id) if id in escort_lost else None
                self.tracks.append(pilot.track(id, number, lost, name=id, side="blue", properties={"CallSign": id}))
        self._other("red 1", (105 + 30j) * NM, "red", lost=420)
        self._other("red 2", (135 - 2j) * NM, "red")
        self._shoot("BUICK 1", "red 1", 420)
        for id in escort_lost:
            self._shoot("red 2", id, self._track(id).removed)
        if neutral:
            self._other("airliner", (110 + 45j) * NM, "neutral", lost=500)
            self._shoot("BUICK 2", "airliner", 500)
        self._site("sam 1", (128 + 14j) * NM, "AntiAircraft", lost=640)
        self._site("sam 2", (160 - 16j) * NM, "AntiAircraft")
        self._shoot("HARLY 1", "sam 1", 640)
        struck = "school" if wrong_target else "depot"
        for id, place in {"depot": TARGET + 0j, "school": TARGET + (1 - 3j) * NM}.items():
            self._site(id, place, "Static+Building", lost=release + 30 if release and id == struck else None)
        if release:
            self._shoot("THUD 1", struck, release + 30, seconds=30, tags="Weapon+Bomb")

    def _track(self, id):
        return next(track for track in self.tracks if track.id == id)

    def _other(self, id, start, side, lost=None):
        pilot = Pilot(start)
        pilot.orbit(self.end, leg=30)
        self.tracks.append(pilot.track(id, lost=lost, name=id, side=side))

    def _site(self, id, place, tags, lost=None):
        position = np.array([[place.real, place.imag, 0.0]])
        self.tracks.append(Track(id, np.zeros(1), position, "ground", id, "red", {"Type": f"Ground+{tags}"}, lost))

    def _shoot(self, shooter, victim, end, seconds=50, tags="Weapon+Missile"):
        source, aim = self._track(shooter), self._track(victim).position[-1]
        time = np.arange(end - seconds, end + 1.0)
        path = np.linspace(source.position[int(end - seconds)], aim, len(time))
        self.tracks.append(Track(f"at {victim}", time, path, "weapon", "W", source.side, {"Type": tags}, end))

    @property
    def recording(self):
        calls = tuple(Event(float(time), "call", "THUD 1", text=word) for time, word in sorted(self.calls))
        return Recording(tuple(self.tracks), calls, geographic=False, persistent=True)

    @property
    def plan(self):
        roles = {}
        for name in self.pilots:
            roles[ROLES[name]] = (*roles.get(ROLES[name], ()), f"{name} 1", f"{name} 2")
        places = {"home": Point(0, 0), "target": Point(TARGET, 0, 10 * NM)}
        return Plan("oca", "blue", roles, places, {"tot": (1150.0, 1600.0)})

    def debrief(self, recording=None, **options):
        return debrief(recording or self.recording, **{"grammar": oca(), "plan": self.plan} | options)


@cache
def base():
    sortie = Sortie()
    return sortie, sortie.debrief()
