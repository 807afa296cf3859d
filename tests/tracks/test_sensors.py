import numpy as np
import pytest
from tracks.flying import RACETRACK, Flight, flat, grammar, observed, parameters, rms, through

from skygram.engine.errors import InputError
from skygram.engine.recording import Event, Track
from skygram.engine.sensing import sense
from skygram.recordings import read

FLIGHT = Flight(RACETRACK * 6)
LABELS = {"side": "blue", "name": "VIPER", "properties": {"Name": "F-16C", "CallSign": "VIPER"}}
TRUTH = flat(
    FLIGHT.track("lead", **LABELS),
    FLIGHT.track("wing", offset=(1200, -600, 0), **LABELS),
    through("bomb", [(100, *FLIGHT.at([100])[0]), (140, 0, 30_000, 0)], kind="weapon"),
    Track("depot", np.zeros(1), np.array([[0, 30_000.0, 0]]), "ground"),
    events=(Event(900, "call", "lead", text="spin"),),
)
FAULTLESS = {"radar_detection": 1.0, "radar_dropout_share": 0.0, "radar_ghost_share": 0.0}


def sensed(name, truth=TRUTH, seed=0, **settings):
    return sense(truth, grammar().registry.sensors[name], parameters(**settings), np.random.default_rng(seed))


def contents(result):
    return [(track.id, track.time.tobytes(), track.position.tobytes()) for track in result.recording.tracks]


@pytest.mark.parametrize("name", ["gps", "adsb", "radar"])
def test_the_seed_decides_everything(name):
    assert contents(sensed(name)) == contents(sensed(name)) != contents(sensed(name, seed=1))


@pytest.mark.parametrize(("name", "error"), [("gps", 10), ("adsb", 100), ("radar", 130)])
def test_cleaning_undoes_the_sensor(name, error):
    result = sensed(name)
    tracks = observed(result.recording).tracks
    origins = [{result.origins[id] for id in mover.ids} for mover in tracks.movers]
    assert sorted(map(sorted, origins)) == [["lead"], ["wing"]]
    own = tracks.samples(origins.index({"lead"}))
    true = FLIGHT.at(tracks.time[own])
    assert rms(np.hypot(tracks.x[own] - true[:, 0], tracks.y[own] - true[:, 1])[tracks.observed[own]]) < error


def test_a_radar_gives_nothing_away():
    result = sensed("radar")
    assert set(result.origins.values()) == {"lead", "wing"}
    assert not any(track.name or track.side or track.properties or track.removed for track in result.recording.tracks)
    assert "bomb" in sensed("radar", radar_weapons=1.0).origins.values()


def test_adsb_gives_a_callsign_but_no_side():
    assert [(track.name, track.side) for track in sensed("adsb").recording.tracks] == [("VIPER", None)] * 2


def test_radar_period_and_noise_are_settable():
    result = sensed("radar", radar_period=10.0, radar_noise=30.0, radar_distance=1e5, **FAULTLESS)
    (track,) = (seen.track for seen in result.sightings if seen.of == "lead")
    assert np.diff(track.time) == pytest.approx(10, abs=0.1)
    assert rms((track.position - FLIGHT.at(track.time))[:, :2]) == pytest.approx(30, rel=0.15)


def test_settings_reach_a_sensor_from_the_command_line(cli, tmp_path):
    result = cli(
        "simulate", "sneak_attack", "--sensor", "radar", "--set", "radar_period=12 s", "-o", tmp_path / "a.csv"
    )
    assert result.status == 0
    assert np.median([np.median(np.diff(track.time)) for track in read(tmp_path / "a.csv").tracks]) == pytest.approx(
        12, abs=0.2
    )


def test_a_low_flyer_is_hidden_by_the_horizon():
    def seen_range(height):
        truth = flat(through("a", [(0, -300_000, 10, height), (2400, 300_000, 10, height)]))
        (track,) = sensed("radar", truth, radar_height=30.0, **FAULTLESS).recording.tracks
        return track.position[-1, 0]

    assert seen_range(100) == pytest.approx(4120 * (30**0.5 + 100**0.5), rel=0.03)
    assert seen_range(9000) > 295_000


def test_dropouts_bring_new_ids_and_ghosts_overlap():
    def overlaps(**settings):
        spans = [
            seen.track.time[[0, -1]] for seen in sensed("radar", **FAULTLESS | settings).sightings if seen.of == "lead"
        ]
        assert len(spans) > 2
        return np.diff(np.ravel(spans)).min() < 0

    assert not overlaps(radar_dropout_share=0.15)
    assert overlaps(radar_ghost_share=0.15)


def test_close_aircraft_merge_into_one_track():
    assert list(sensed("radar", radar_resolution=2000.0, **FAULTLESS).origins.values()) == ["lead"]


def test_truth_is_aligned_with_the_degraded_ids():
    result = sensed("radar", radar_dropout_share=0.15)
    scene = result.align(observed(TRUTH))
    assert [{result.origins[id] for id in mover.ids} for mover in scene.tracks.movers] == [{"lead"}, {"wing"}]
    assert {id for mover in scene.tracks.movers for id in mover.ids} == set(result.origins)
    launch, call = scene.events[0], scene.events[-1]
    assert (result.origins[launch.source], launch.weapon) == ("lead", "bomb")
    assert result.recording.events == (call,)
    assert launch.source != call.source


@pytest.mark.parametrize("setting", [{"radar_period": 0.0}, {"radar_detection": 1.5}, {"radar_period": 1e-9}])
def test_a_bad_setting_is_refused(setting):
    with pytest.raises(InputError, match=r"radar_|period"):
        sensed("radar", **setting)
