"""The small mission on which plugins are checked."""

import json
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from attrs import frozen

from skygram.dsl import compile_text
from skygram.engine.registry import Registry
from skygram.engine.review import Review
from skygram.grammars import Grammar
from skygram.simulation import Simulation, simulate
from skygram.testing.laws import BrokenError

MISSION, TEAM, PLACE, WINDOW, STORE, TACTIC = "bench", "pair", "target", "slot", "smart_bomb", "transit"

_SOURCE = """
import tactics
import {grammar}

mission bench {{
  place home
  place target = offset(home, range: 20 nm) found by impacts radius 3 nm
  window slot = 1 min .. 3 min
  team pair : {size} fighter with 2 smart_bomb flies {body} {{ start: home  facing: target  altitude: 8000 ft }}
  team dump : 1 depot {{ side: red  start: target }}
}}
"""
_RAID = "strike(at: target, store: smart_bomb) then reverse then climb(climb: 3000 ft) then straight(duration: 1 min)"


@frozen(eq=False, slots=False)
class Bench:
    registry: Registry
    imported: str | Path
    calls: Mapping[str, str]

    def grammar(self, body: str, size: int = 1) -> Grammar:
        """The mission in which one team flies this body."""
        is_file = str(self.imported).endswith(".sky")
        imported = (
            json.dumps(Path(self.imported).resolve().as_posix(), ensure_ascii=False) if is_file else self.imported
        )
        text = _SOURCE.format(grammar=imported, size=size, body=body)
        return Grammar(compile_text(text, self.registry), self.registry, ())

    @cached_property
    def raid(self) -> Grammar:
        """A pair bombs a depot, turns and climbs."""
        return self.grammar(_RAID, size=2)

    @cached_property
    def run(self) -> Simulation:
        return simulate(MISSION, self.raid)

    def review(self) -> Review:
        return Review(self.run.scene, self.run.truth, self.raid.tables, self.registry.functions["signal"])


def demand(condition: object, otherwise: str) -> None:
    if not condition:
        raise BrokenError(otherwise)
