from datetime import UTC, datetime

import numpy as np
import pytest
from formats.comparing import assert_same_tracks, by_id
from formats.specimens import SPECIMENS

from skygram.engine.errors import InputError
from skygram.engine.recording import Event
from skygram.plugins.formats.acmi import log

HEADER = "FileType=text/acmi/tacview\nFileVersion=2.2\n"
CURRENT = SPECIMENS["current.acmi"]


def flight(times, name="a", speed=0.001):
    return "".join(f"#{time}\n{name},T={10 + speed * time:.6f}|50|5000\n" for time in times)


def test_positions_carry_over_and_take_a_late_reference(load):
    viper = by_id(load(CURRENT))["a01"]
    assert viper.time.tolist() == [0.5, 1.5, 2.5]
    np.testing.assert_allclose(viper.position, [[31.5, 42.5, 3000], [31.502, 42.5, 3010], [31.502, 42.501, 3010]])


def test_labels_kinds_and_lives(load):
    recording = load(CURRENT)
    assert recording.epoch == datetime(2024, 8, 6, 9, 5, 0, 123456, tzinfo=UTC)
    assert (recording.title, recording.notes, recording.persistent) == ("Red Flag, day 2", (), True)
    assert [(track.id, track.kind, track.name, track.side, track.removed) for track in recording.tracks] == [
        ("b0", "other", None, "blue", None),
        ("a01", "aircraft", "VIPER 1", "blue", None),
        ("c01", "ground", "SA-6", "red", 2.5),
        ("d01", "weapon", "AGM-88", None, 2.5),
        ("d01#2", "other", None, None, None),
    ]
    assert by_id(recording)["d01"].properties["Parent"] == "a01"


def test_recorded_events(load):
    assert load(CURRENT).events == (
        Event(1.5, "call", "a01", text="Magnum, SA-6"),
        Event(2.5, "loss", target="c01"),
        Event(3.5, "miss", "a01", "c01", text="FOX2"),
    )


def test_blocks_of_any_size_give_one_result(load, monkeypatch):
    whole = load(CURRENT)
    monkeypatch.setattr(log, "_BLOCK", 30)
    assert_same_tracks(whole, load(CURRENT))
    assert load(CURRENT).events == whole.events


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_line_ends(load, line_end):
    assert_same_tracks(load(CURRENT), load(CURRENT.replace("\n", line_end)))


def test_version_1(load):
    recording = load(SPECIMENS["legacy.acmi"])
    fighter, missile = recording.tracks
    assert recording.epoch == datetime(2009, 6, 1, 10, tzinfo=UTC)
    np.testing.assert_allclose(fighter.position, [[43.5, 43.5, 400], [43.5, 43.501, 410]])
    assert (fighter.kind, fighter.side, fighter.properties["Group"]) == ("aircraft", "blue", "CAP 1")
    assert (missile.kind, missile.removed, missile.properties["Parent"]) == ("weapon", 2, "3a")


def test_zero_is_a_coordinate(load):
    text = HEADER + "#0\na,T=0.001|0.001|10\n#1\na,T=0|0|0\n#2\na,T=-0.001||\nb,T=||5\n"
    mover, site = load(text).tracks
    assert mover.position.tolist() == [[0.001, 0.001, 10], [0, 0, 0], [-0.001, 0, 0]]
    assert site.position.tolist() == [[0, 0, 5]]


@pytest.mark.parametrize("comma", ["\\,", ","])
def test_decimal_commas(load, comma):
    text = "0,ReferenceLongitude=3.5\n#0.5\na,T=0.112|-45.25|100.5,Name=F-16\n#1.5\na,T=0.113||101.5|1.5|2.5\n"
    assert_same_tracks(load(HEADER + text), load(HEADER + text.replace(".", comma)))


def test_an_object_that_changes_side_stays_one_track(load):
    text = HEADER + "#0\na,T=1|1|1,Color=Red\n#10\na,Color=Blue\n#100\na,T=1.1||\n#101\na,T=1.2||,Color=Green\n"
    recording = load(text)
    assert [track.side for track in recording.tracks] == ["blue"]
    assert [(event.time, event.text) for event in recording.events] == [(10, "blue"), (101, "neutral")]
    assert "changed side" in recording.notes[0]


@pytest.mark.parametrize(
    ("labels", "side"),
    [
        ("Coalition=Allies,Color=Red", "red"),
        ("Coalition=Allies", "blue"),
        ("Color=Green", "neutral"),
        ("Color=Yellow,Coalition=Neutrals", "neutral"),
        ("Color=Orange", "orange"),
    ],
)
def test_sides(load, labels, side):
    assert load(f"{HEADER}a,T=1|1|1,{labels}\n").tracks[0].side == side


def test_untyped_objects_go_by_name_and_motion(load):
    text = "#0\na,T=1|1|1,Name=F16\nb,T=1|1|1,Name=AIM-120B\nc,T=1|1|1\nd,T=1|1|1,Name=R-22\n#1\na,T=2||\nd,T=2||\n"
    assert [track.kind for track in load(HEADER + text).tracks] == ["aircraft", "weapon", "ground", "aircraft"]


@pytest.mark.parametrize(
    "text",
    [
        flight(range(20)) * 2,
        flight(range(20)) + flight([0.1 + step for step in range(5)]),
        flight(range(200)) + flight(range(100, 150)),
        flight(range(20)) + HEADER + flight(range(30, 40)),
    ],
    ids=["again", "out of phase", "reloaded", "second header"],
)
def test_episodes_are_never_one_flight(load, text):
    recording = load(HEADER + text)
    first, second = recording.tracks
    assert (first.id, second.id, second.properties["Episode"]) == ("a", "a@2", "2")
    assert second.time[0] >= first.time[-1] + 60
    assert "2 episodes" in recording.notes[0]


@pytest.mark.parametrize(
    "times",
    [
        [0, 1, 2, 1.99, 3, 4],
        [0, 1, 2, 4, 5, 6, 3, 7],
        [*range(10), *range(20, 30), *range(10, 20)],
        range(20, 0, -1),
        np.random.default_rng(0).permutation(200).tolist(),
    ],
)
def test_frames_out_of_order_are_one_flight(load, times):
    assert_same_tracks(load(HEADER + flight(sorted(times))), load(HEADER + flight(times)))


def test_a_file_written_object_by_object_is_one_episode(load):
    recording = load(HEADER + flight(range(9), "a") + flight(range(9), "b"))
    assert [(track.id, track.time[0]) for track in recording.tracks] == [("a", 0), ("b", 0)]


@pytest.mark.parametrize("first", [-5, 580_036_800])
def test_objects_before_a_far_first_frame_stand_at_it(load, first):
    assert load(f"{HEADER}w,T=1|1|1\n#{first}\na,T=2|2|2\n").begin == first


def test_a_cut_at_any_byte_gives_true_positions_and_says_so(load):
    text = HEADER + flight([1, 2, 3])
    whole = load(text).tracks[0]
    for cut in range(text.index("#2"), len(text)):
        recording = load(text[:cut])
        (track,) = recording.tracks
        np.testing.assert_array_equal(track.position, whole.position[: len(track.time)])
        assert text[cut - 1] == "\n" or "truncated" in recording.notes[0]


def test_scrambled_positions_are_refused_but_a_clear_copy_is_not(load):
    protected = HEADER + "0,PlaybackDelay=600\n"
    assert len(load(protected + flight(range(9))).tracks) == 1
    with pytest.raises(InputError, match="scrambled"):
        load(protected + flight(range(9), speed=3))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER, "no object with a position"),
        (HEADER.replace("2.2", "3.0"), "version 3"),
        ("time,id\n", "not an ACMI file"),
        (HEADER + "0,ReferenceLatitude=north\na,T=1|1|1\n", r"x.acmi:3:1: ReferenceLatitude"),
        (HEADER + "#0\na,T=1|1|1\n#1000000000\na,T=2||\n", "limit is 100 days"),
    ],
)
def test_refusals_name_the_cause(load, text, cause):
    with pytest.raises(InputError, match=cause):
        load(text, "x.acmi")
