"""The state that each node carries (§3.1): its side and intent, its kinematics and its stores."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal

import numpy as np

from skygram.engine.account import Account
from skygram.engine.arrays import Floats
from skygram.engine.scene import Scene
from skygram.engine.situation import Intent, Store
from skygram.engine.tables import RuleTables, Team


class Summaries:
    def __init__(self, scene: Scene, tables: RuleTables, account: Account) -> None:
        self.scene, self.tracks, self.account = scene, scene.tracks, account
        self._teams: dict[int, Team] = {
            mover: team
            for phrase in (account.mission.walk() if account.mission else ())
            if (team := tables.symbols[phrase.symbol].team)
            for mover in phrase.movers
        }
        self._ids = [mover.ids for mover in self.tracks.movers]
        self._begins: list[float] = self.tracks.begins.tolist()
        self._offsets: list[int] = self.tracks.offsets.tolist()

    def assets(self, movers: Sequence[int]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(track for mover in movers for track in self._ids[mover]))

    @cached_property
    def sides(self) -> list[str | None]:
        """The file's word, else the mission's. Wingmen share a side, and whoever is shot at has the other."""
        sides = [
            m.side or (team.side if (team := self._teams.get(n)) else None) for n, m in enumerate(self.tracks.movers)
        ]
        known = Counter(side for side in sides if side and side != "neutral")
        one, other = list(dict.fromkeys([*(side for side, _ in known.most_common(2)), "blue", "red"]))[:2]
        ties = [(g.movers[0], mover, True) for g in self.account.groups for mover in g.movers[1:]]
        for event in self.scene.events:
            pair = self.tracks.mover_of(event.source, event.time), self.tracks.mover_of(event.target, event.time)
            if event.kind == "launch" and pair[0] is not None and pair[1] is not None:
                ties.append((pair[0], pair[1], False))
        ties += [(second, first, same) for first, second, same in ties]
        while open_ties := [tie for tie in ties if sides[tie[0]] and not sides[tie[1]]]:
            for source, target, same in open_ties:
                sides[target] = sides[source] if same else other if sides[source] == one else one
        return sides

    def side(self, movers: Sequence[int]) -> str | None:
        sides = [side for mover in movers if (side := self.sides[mover])]
        return max(sides, key=sides.count, default=None)

    def intent(self, side: str | None, posture: Literal["offensive", "defensive"] | None) -> Intent | None:
        if side is None:
            return Intent(None, posture) if posture else None
        return Intent(
            "neutral" if side == "neutral" else "friendly" if side == self.scene.plan.side else "hostile", posture
        )

    def kinematics(self, mover: int, begin: float, end: float) -> dict[str, float]:
        """Of one mover: mean speed and altitude, final heading from true north, and the changes."""
        tracks, start, stop = self.tracks, self._offsets[mover], self._offsets[mover + 1] - 1
        first = min(max(start + round((begin - self._begins[mover]) / tracks.step), start), stop - 1)
        last = min(max(start + round((end - self._begins[mover]) / tracks.step), first + 1), stop)
        speeds, heights, north = self._totals
        speed = (speeds.item(last) - speeds.item(first)) / (last - first)
        return {
            "speed": round(speed, 2),
            "altitude": round((heights.item(last) - heights.item(first)) / (last - first), 1),
            "heading": round(math.degrees(tracks.heading.item(last) - north.item(last)) % 360, 1),
            "net_turn": round(math.degrees(tracks.heading.item(last) - tracks.heading.item(first)), 1),
            "climb": round(tracks.z.item(last) - tracks.z.item(first), 1),
            "length": round(speed * (last - first) * tracks.step, 1),
        }

    @cached_property
    def _totals(self) -> tuple[Floats, Floats, Floats]:
        tracks, every = self.tracks, np.arange(len(self.tracks.time))
        some = np.unique(np.concatenate([every[::64], tracks.offsets[:-1], tracks.offsets[1:] - 1]))
        north = np.unwrap(self.scene.plane.north(tracks.x[some], tracks.y[some]))
        return np.cumsum(tracks.speed), np.cumsum(tracks.z), np.interp(every, some, north)

    def stores(self, movers: Sequence[int], begin: float, end: float) -> tuple[Store, ...]:
        """The weapons that are aboard as the node begins."""
        return tuple(
            Store(store, carrier, "aboard" if end < time else fate)
            for mover in movers
            for store, carrier, time, fate in self._stores.get(mover, ())
            if time >= begin
        )

    @cached_property
    def _stores(self) -> Mapping[int, list[tuple[str, str, float, Literal["released", "lost"]]]]:
        """Each weapon seen to leave a mover, then those that its team carries besides, which share its fate."""
        stores: dict[int, list[tuple[str, str, float, Literal["released", "lost"]]]] = defaultdict(list)
        downed: dict[int, float] = {}
        for event in self.scene.events:
            if event.kind in ("kill", "loss") and (mover := self.tracks.mover_of(event.target, event.time)) is not None:
                downed[mover] = min(event.time, float(self.tracks.ends[mover]))
            elif event.kind == "launch" and (mover := self.tracks.mover_of(event.source, event.time)) is not None:
                stores[mover].append((event.weapon or "unseen", event.source or "", event.time, "released"))
        for mover, team in self._teams.items():
            carrier, carried = self._ids[mover][0], sum(number for number, _ in team.stores)
            unspent = range(len(stores[mover]), carried)
            stores[mover] += [(f"{carrier}/{n + 1}", carrier, downed.get(mover, math.inf), "lost") for n in unspent]
        return stores
