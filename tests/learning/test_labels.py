import json

import numpy as np
import pytest
from attrs import evolve

from skygram import InputError
from skygram.engine.recording import Event, Recording, Track
from skygram.labels import Bookmark, Labels, Phase, RadioCall, TacticalVerdict, fingerprint, read_labels, write_labels

TRACKS = tuple(Track(id, np.arange(3.0), np.full((3, 3), [-115.0, 36.0, np.nan])) for id in "ab")
RECORDING = Recording(TRACKS)
LABELS = Labels(
    recording=fingerprint(RECORDING),
    reviewer="Mission commander",
    phases=(Phase("push", 0, 1), Phase("egress", 1, 2)),
    objectives={"attrition": "achieved", "suppression": "unknown"},
    tactical_objectives={"cover": TacticalVerdict("failed", "escort", "push")},
    contracts={"spin": "not_called"},
    bookmarks=(Bookmark(1.5, "Späte Kehre", ("a",)),),
    calls=(RadioCall(1, "spin"),),
)


def test_labels_survive_a_file(tmp_path):
    write_labels(LABELS, tmp_path / "a.labels.json")
    assert read_labels(tmp_path / "a.labels.json", RECORDING) == LABELS


def test_only_what_was_judged_is_a_verdict():
    assert LABELS.verdicts == {"attrition": True, "cover": False}


def test_the_hash_follows_the_tracks_alone():
    same = Recording(
        tuple(evolve(t, position=t.position - 1e-12) for t in TRACKS[::-1]), (Event(1, "call"),), title="x"
    )
    assert fingerprint(same) == LABELS.recording
    moved = Recording((TRACKS[0], evolve(TRACKS[1], position=TRACKS[1].position + 1e-3)))
    with pytest.raises(InputError, match="another recording"):
        read_labels(LABELS, moved)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": "skygram.labels/2"}, "Upgrade"),
        ({"format": "skygram.debrief/1"}, "not a label file"),
        ({"objective": {}}, "unknown field `objective`"),
        ({"objectives": {"attrition": "kept"}}, "'kept'"),
        ({"phases": [{"name": "a", "begin": 2, "end": 1}]}, "ends before"),
        ({"phases": [{"name": "a", "begin": 0, "end": 2}, {"name": "b", "begin": 1, "end": 3}]}, "begins before"),
        ({"calls": [{"time": float("nan"), "word": "spin"}]}, r"calls\[0\].time"),
    ],
)
def test_a_wrong_label_file_is_refused(tmp_path, change, message):
    path = tmp_path / "a.labels.json"
    path.write_text(json.dumps(LABELS.to_json() | change))
    with pytest.raises(InputError, match=message):
        read_labels(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [('{\n "format": ,}', r"json:2:12"), ('{"a": 1, "a": 2}', "given twice"), ("[" * 100_000, "cannot read as JSON")],
    ids=["syntax", "repeat", "nesting"],
)
def test_broken_json_is_refused(tmp_path, text, message):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(InputError, match=message):
        read_labels(tmp_path / "a.json")
