"""The contracts of scorers, sensors, inferences, formats and learners."""

import json
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from attrs import evolve

from skygram.engine.errors import InputError
from skygram.engine.formats import Format, Source
from skygram.engine.learners import Candidates, Example, Learner, Lesson, Prediction
from skygram.engine.recording import Recording, Track
from skygram.engine.scoring import Findings, Scorer
from skygram.engine.sensing import Inference, Sensor
from skygram.testing.contracts.bench import Bench, demand
from skygram.testing.laws import BrokenError

_DEGREES = 1e-4
"""A format keeps a position to about ten metres or better."""
_CHANCE = 0.01
"""A saved model may round its figures, or leave out the tail of a posterior."""


def check_scorer(scorer: Scorer, bench: Bench) -> None:
    """It gives the same well-formed findings each time, on a mission that it was not written for."""
    one, other = scorer.score(bench.review()), scorer.score(bench.review())
    demand(isinstance(one, Findings), f"it gives {type(one).__name__}: with nothing to say, return `Findings()`")
    demand(repr(one) == repr(other), "it gives different findings for the same review")
    for name, table in one.tables.items():
        demand(all(len(row) == len(table.columns) for row in table.rows), f"a row of '{name}' does not fit its columns")
        plain = all(cell is None or type(cell) in (str, int, float) for row in table.rows for cell in row)
        demand(plain, f"a cell of '{name}' is not a plain text, number or None")


def check_sensor(sensor: Sensor, bench: Bench) -> None:
    """One seed gives the same well-formed tracks, each of a true one, and the truth is left alone."""
    truth = bench.run.recording
    given = evolve(truth, tracks=tuple(evolve(t, time=t.time.copy(), position=t.position.copy()) for t in truth.tracks))
    one, other = (list(sensor.sight(given, bench.raid.tables.parameters, np.random.default_rng(0))) for _ in range(2))
    demand(_same(given.tracks, truth.tracks), "it changes the true tracks in place")
    seen = [sighting.track for sighting in one]
    demand(_same(seen, [sighting.track for sighting in other]), "it differs for the same seed: draw from `rng` alone")
    demand(
        {sighting.of for sighting in one} <= {track.id for track in truth.tracks}, "a sighting is `of` no true track"
    )
    _check_tracks(seen)


def check_inference(inference: Inference, bench: Bench) -> None:
    """It gives the same events each time, within the recording and between its tracks."""
    recording = bench.run.recording
    one, other = (list(inference.infer(evolve(bench.run.scene, events=recording.events))) for _ in range(2))
    demand(one == other, "it gives different events for the same scene")
    known = {None, *(track.id for track in recording.tracks)}
    for event in one:
        demand(recording.begin <= event.time <= recording.end, f"its '{event.kind}' lies outside the recording")
        demand({event.source, event.target, event.weapon} <= known, f"its '{event.kind}' names an unknown track")


def check_format(format: Format, bench: Bench) -> None:
    """It writes the same bytes each time and reads them back, and meets a damaged file with `InputError` at worst."""
    demand(all(s.startswith(".") and s == s.lower() for s in format.suffixes), "a suffix is lower case, with its dot")
    flown = bench.run.recording
    content = format.write(flown) if format.write else b""
    if format.write:
        demand(content == format.write(flown), "it writes different bytes for the same recording")
        demand(not format.recognises or format.recognises(Source("own", content)), "it does not recognise its own file")
    if format.read and format.write:
        try:
            _check_round_trip(flown, format.read(Source("own", content)))
        except InputError as refusal:
            raise BrokenError(f"it refuses its own file: {refusal.message}") from None
    for damaged in (b"", b"\x00\xff\xfe" * 9, b"one,two\nthree\n", content[: len(content) // 2]):
        with suppress(InputError):
            _check_tracks(format.read(Source("damaged", damaged)).tracks if format.read else ())


def check_learner(learner: Learner, bench: Bench) -> None:
    """One seed gives one model, which predicts the same after it has been saved as JSON."""
    lesson = Lesson([_example(number) for number in range(6)], Candidates(never=("threat",), eventually=("goal",)))
    one, other = (learner.fit(lesson, {}, np.random.default_rng(0)) for _ in range(2))
    saved = json.dumps(one.to_json())
    demand(saved == json.dumps(other.to_json()), "it differs for the same seed: draw from the generator that is given")
    loaded = learner.from_json(json.loads(saved))
    for example in lesson.examples:
        prediction = one.predict(example)
        demand(_agree(prediction, loaded.predict(example)), "its model predicts otherwise once it is saved and loaded")
        demand(all(0 <= chance <= 1 for chance in prediction.success.values()), "a `success` is no probability")


def _agree(one: Prediction, other: Prediction) -> bool:
    if one.phases != other.phases or one.success.keys() != other.success.keys():
        return False
    return all(abs(chance - other.success[name]) < _CHANCE for name, chance in one.success.items())


def _example(number: int) -> Example:
    time, succeeds = np.arange(20.0), number % 2 == 0
    propositions = {"goal": time > 10 + number, "threat": (time == 5) & (not succeeds)}
    phases = (("in", 0.0, 10.0), ("out", 10.0, 19.0))
    return Example(
        f"example {number}", time, propositions, {"own.in": np.where(time < 10, 1.0, 0.0)}, phases, {"aim": succeeds}
    )


def _check_tracks(tracks: Sequence[Track]) -> None:
    demand(len({track.id for track in tracks}) == len(tracks), "two of its tracks share an id")
    for track in tracks:
        demand(len(track.time) and (np.diff(track.time) > 0).all(), f"the times of track '{track.id}' do not rise")
        demand(track.position.shape == (len(track.time), 3), f"the positions of track '{track.id}' are not (n, 3)")


def _check_round_trip(flown: Recording, read: Recording) -> None:
    """Ids and the epoch are the format's own affair."""
    _check_tracks(read.tracks)
    for track in (track for track in flown.tracks if track.kind == "aircraft"):
        ends = track.position[[0, -1], :2]
        found = any(np.abs(other.position[[0, -1], :2] - ends).max() < _DEGREES for other in read.tracks)
        demand(found, "an aircraft is not where it was once its file is read back")


def _same(tracks: Sequence[Track], others: Sequence[Track]) -> bool:
    return len(tracks) == len(others) and all(
        a.id == b.id and np.array_equal(a.time, b.time) and np.array_equal(a.position, b.position, equal_nan=True)
        for a, b in zip(tracks, others, strict=True)
    )
