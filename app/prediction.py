"""For a recording that stops mid-mission: the likely missions, their next stages, and future tracks."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from attrs import evolve, frozen

from skygram.engine.errors import InputError
from skygram.engine.formats import Reading
from skygram.engine.model import Model
from skygram.engine.parser.missions import Casting
from skygram.engine.plan import Plan
from skygram.engine.prediction import Progress, sample_future, team_progress
from skygram.engine.recording import Recording, Track
from skygram.engine.situation import Situation
from skygram.engine.tables import Team
from skygram.grammars import MISSIONS, GrammarLike
from skygram.moments import moment, until
from skygram.parsing import Analysis, PlanLike, analyse, grammar_for
from skygram.plans import PlanFile, read_plan
from skygram.recordings import Inputs, read
from skygram.wording import Wording, printable

LONGEST_HORIZON = 6 * 3600
MOST_SAMPLES = 200
_UNLIKELY = 0.005


@frozen
class TeamOutlook:
    team: str
    role: str
    assets: tuple[str, ...]
    now: tuple[str, ...]
    """The stages under way, outermost first."""
    next: tuple[str, ...]


@frozen
class Outlook:
    """One mission that may be under way. `mission` is None for the chance that there is none."""

    mission: str | None
    probability: float
    teams: tuple[TeamOutlook, ...] = ()


@frozen(eq=False)
class Prediction:
    time: float
    outlooks: tuple[Outlook, ...]
    """Likeliest first."""
    futures: tuple[Recording, ...]
    """Each is one draw of a mission, and of how everyone who is still moving goes on."""
    situation: Situation
    notes: tuple[str, ...] = ()
    """What reading the recording dropped or changed."""

    def combined_futures(self) -> Recording:
        """All the futures as one recording, in which sample 2 of track `501` is `501/2`."""
        tracks = [
            evolve(track, id=f"{track.id}/{number}")
            for number, future in enumerate(self.futures, 1)
            for track in future.tracks
        ]
        return evolve(self.futures[0], tracks=tuple(tracks))

    def to_json(self) -> dict[str, Any]:
        futures = [
            [
                {"id": track.id, "time": track.time.tolist(), "position": track.position.round(6).tolist()}
                for track in future.tracks
            ]
            for future in self.futures
        ]
        epoch, missions = msgspec.to_builtins((self.situation.epoch, self.outlooks))
        return {
            "format": "skygram.prediction/1",
            "epoch": epoch,
            "time": self.time,
            "missions": missions,
            "futures": futures,
        }

    def __str__(self) -> str:
        wording = Wording(self.situation)
        lines = [f"At {wording.clock(self.time)}"]
        for outlook in self.outlooks:
            lines += ["", f"{outlook.probability:4.0%}  {outlook.mission or 'no mission'}"]
            for team in outlook.teams:
                following = f"; next {', then '.join(team.next)}" if team.next else ""
                now = " > ".join(team.now) or "between stages"
                lines.append(f"      {team.team} ({wording.briefly(team.assets)}): {now}{following}")
        return "\n".join(map(printable, lines))


def predict(
    recording: Inputs,
    grammar: GrammarLike = None,
    *,
    at: str | float | None = None,
    plan: PlanLike = None,
    horizon: float = 600.0,
    samples: int = 5,
    seed: int = 0,
    reading: Reading | None = None,
    plugins: Iterable[object] = (),
) -> Prediction:
    """Predict from the recording's end, or from `at` with all that follows unseen.

    Unless a grammar or a plan names the mission, the library's missions compete. Each future is `horizon` seconds long.
    """
    if not (0 < horizon <= LONGEST_HORIZON and 0 < samples <= MOST_SAMPLES):
        raise InputError(f"a prediction takes 1 to {MOST_SAMPLES} samples, of up to {LONGEST_HORIZON} s")
    plugins = tuple(plugins)
    whole = read(recording, reading=reading, plugins=plugins)
    seen = whole if at is None else until(whole, moment(at, whole))
    plan = read_plan(plan) if isinstance(plan, str | Path) else plan or Plan()
    loaded = grammar_for(plan, grammar or (None if plan.mission else MISSIONS), plugins)
    analysis = analyse(seen, loaded, plan=_plan_so_far(plan, whole, seen.end), trees=1)
    if not analysis.scene.tracks.movers:
        raise InputError("nothing has been seen to move by then, so there is nothing to predict")
    castings, chances = zip(*analysis.extraction.castings, strict=True)
    rng = np.random.default_rng(seed)
    drawn = rng.choice(len(castings), samples, p=np.array(chances) / sum(chances))
    futures = tuple(_future(analysis, castings[index], horizon, rng) for index in drawn)
    return Prediction(seen.end, tuple(_outlooks(analysis)), futures, analysis.situation, whole.notes)


def _plan_so_far(plan: PlanFile | Plan, whole: Recording, now: float) -> Plan:
    """A plan may name aircraft that are yet to appear, and windows far ahead, which only scoring reads."""
    if isinstance(plan, PlanFile):
        plan = evolve(plan, content={**plan.content, "windows": {}}).resolve(whole)
    return evolve(plan, calls=tuple(call for call in plan.calls if call.time <= now))


def _outlooks(analysis: Analysis) -> list[Outlook]:
    """Each mission's castings pool their probability, and its best one speaks for it."""
    pooled: dict[str | None, Outlook] = {}
    for casting, chance in analysis.extraction.castings:
        name = casting.mission.name if casting else None
        outlook = pooled.get(name) or Outlook(name, 0.0, tuple(_team_outlooks(analysis.extraction.model, casting)))
        pooled[name] = evolve(outlook, probability=outlook.probability + chance)
    return sorted((one for one in pooled.values() if one.probability > _UNLIKELY), key=lambda one: -one.probability)


def _team_outlooks(model: Model, casting: Casting | None) -> Iterator[TeamOutlook]:
    movers = model.scene.tracks.movers
    for team, progress in _teams(model, casting):
        assets = tuple(id for mover in progress.movers for id in movers[mover].ids)
        yield TeamOutlook(team.name, team.role, assets, progress.now, progress.next)


def _teams(model: Model, casting: Casting | None) -> Iterator[tuple[Team, Progress]]:
    """The teams that are still moving, each without those whom it has lost."""
    moving = _moving(model)
    for phrase in casting.phrase.walk() if casting else ():
        if (team := model.tables.symbols[phrase.symbol].team) and phrase.movers[0] in moving:
            progress = team_progress(model, phrase)
            yield team, evolve(progress, movers=tuple(mover for mover in progress.movers if mover in moving))


def _moving(model: Model) -> set[int]:
    tracks = model.scene.tracks
    periods = np.array([mover.period for mover in tracks.movers])
    return set(np.flatnonzero(tracks.ends >= tracks.ends.max() - 3 * np.maximum(periods, tracks.step)).tolist())


def _future(analysis: Analysis, casting: Casting | None, horizon: float, rng: np.random.Generator) -> Recording:
    scene, model = analysis.scene, evolve(analysis.extraction.model, places=casting.places if casting else {})
    scripts: list[tuple[str | None, Progress]] = [(team.type, progress) for team, progress in _teams(model, casting)]
    scripted = {mover for _, progress in scripts for mover in progress.movers}
    scripts += [(None, Progress((mover,))) for mover in sorted(_moving(model) - scripted)]
    tracks = []
    for kind, progress in scripts:
        for mover, times, path in sample_future(model, progress, horizon, rng, kind):
            known = scene.tracks.movers[mover]
            position = np.column_stack([*scene.plane.unproject(path[:, 0].copy(), path[:, 1].copy()), path[:, 2]])
            tracks.append(Track(known.ids[-1], times, position, name=known.name, side=known.side))
    return Recording(tuple(tracks), epoch=scene.recording.epoch, geographic=scene.recording.geographic)
