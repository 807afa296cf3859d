import numpy as np
import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st
from tracks.flying import RACETRACK, Flight, cleaned, distances, flat, observed, parameters, rms, through

from skygram.engine.cleaning import clean
from skygram.engine.errors import InputError
from skygram.engine.plane import Plane
from skygram.engine.recording import Recording, Track


def heading_error(tracks, flight):
    return np.degrees(tracks.heading - flight.heading_at(tracks.time))


@pytest.mark.parametrize("noise", [5, 100])
@pytest.mark.parametrize("period", [0.1, 1, 4])
def test_noise_is_estimated_from_the_track(noise, period):
    (mover,) = cleaned(Flight(RACETRACK * 5).track(period=period, noise=noise)).movers
    assert mover.noise == pytest.approx(noise, rel=0.2)


def test_heading_and_speed_from_radar_are_usable():
    flight = Flight(RACETRACK * 5)
    tracks = cleaned(flight.track(period=4, noise=100))
    assert rms(heading_error(tracks, flight)) < 2.5
    assert rms(tracks.speed - 220) < 7
    assert rms(tracks.z - 6000) < 25


def test_clean_hard_turns_keep_their_shape():
    flight = Flight([(30, 0), (10, 18), (8, -20), (20, 12), (30, 0)])
    tracks = cleaned(flight.track(period=0.2))
    assert distances(tracks, flight).max() < 5
    assert np.degrees(np.abs(np.diff(tracks.heading)).sum()) == pytest.approx(580, rel=0.04)


def test_a_pull_into_the_vertical_is_no_fault():
    time = np.arange(0, 65.0, 2)
    pitch = np.maximum(time - 58, 0) * 0.26
    position = np.column_stack([250 * np.minimum(time, 58) + 960 * np.sin(pitch), 0 * time, 4000 - 960 * np.cos(pitch)])
    tracks = cleaned(Track("a", time, position))
    assert (tracks.x[-1], tracks.z[-1]) == pytest.approx(position[-1, ::2], abs=5)


@pytest.mark.parametrize("period", [4, 8])
@pytest.mark.parametrize("wind", [0, 6 + 4j])
def test_a_glider_keeps_its_circles(period, wind):
    flight = Flight([(40, 0), (400, 14.4), (40, 0)], speed=25, wind=wind)
    tracks = cleaned(flight.track(period=period, noise=2))
    assert np.degrees(tracks.heading[-1] - tracks.heading[0]) == pytest.approx(16 * 360, abs=20)


def test_one_report_in_thirty_seconds_still_turns():
    flight = Flight([*RACETRACK * 4, (90, 0)])
    assert rms(heading_error(cleaned(flight.track(period=30, noise=20)), flight)) < 8


def test_irregular_jittered_and_stale_reports():
    flight, rng = Flight(RACETRACK * 4), np.random.default_rng(1)
    time = np.cumsum(rng.uniform(1, 9, 230))
    position = flight.at(time + rng.normal(0, 0.3, len(time)))
    for first in (20, 90, 150):
        position[first : first + 4] = position[first]
    tracks = cleaned(Track("a", time, position))
    assert len(tracks.movers) == 1
    assert rms(heading_error(tracks, flight)) < 3
    assert tracks.speed.min() > 180


def test_a_spell_of_wrong_timestamps_is_no_manoeuvre():
    flight, time = Flight([(600, 0)], heading=45), np.arange(600.0)
    position = flight.at(time)
    for axis in 0, 1:
        late = np.random.default_rng(axis).integers(0, 5, 100)
        position[200:300, axis] = flight.at(time[200:300] - late)[:, axis]
    assert np.abs(heading_error(cleaned(Track("a", time, position)), flight)).max() < 15


@pytest.mark.parametrize("rows", [[0], [50], [50, 51], [50, 51, 52], [50, 52], [-1]])
@pytest.mark.parametrize("error", [(900, 0, 0), (0, 0, 3000), (4e6, 1e6, 0)])
def test_outliers_leave_no_trace(rows, error):
    flight = Flight(RACETRACK * 2)
    track = flight.track(period=2, noise=10)
    track.position[rows] += error
    tracks = cleaned(track)
    assert len(tracks.movers) == 1
    assert distances(tracks, flight).max() < 50


def without(track, begin, end):
    keep = (track.time <= begin) | (track.time >= end)
    return evolve(track, time=track.time[keep], position=track.position[keep])


def test_a_short_gap_is_bridged_even_in_a_turn():
    flight = Flight(RACETRACK)
    tracks = cleaned(without(flight.track(), 100, 140))
    assert tracks.time[~tracks.observed].tolist() == list(range(101, 140))
    assert distances(tracks, flight).max() < 100


def test_a_long_gap_or_a_jump_splits_a_track():
    track = Flight([(900, 0)]).track()
    track.position[700:, 0] += 50_000
    tracks = cleaned(without(track, 100, 400))
    assert list(zip(tracks.begins, tracks.ends, strict=True)) == [(0, 100), (400, 699), (700, 900)]
    assert [tracks.mover_of("a", time) for time in (50, 390, 800)] == [0, 1, 2]


def test_a_parked_aircraft_stands_facing_the_way_it_will_go():
    track = through("a", [(0, 0, 0, 0), (600, 0, 0, 0), (610, 30, 0, 0), (700, 930, 0, 0)])
    for tracks in cleaned(track), cleaned(without(track, 0, 601), persistent=True):
        assert len(tracks.movers) == 1
        assert tracks.observed.all()
        assert np.abs(tracks.x[:595]).max() < 1
        assert np.degrees(tracks.heading) == pytest.approx(90, abs=1)


def test_an_object_that_is_never_rewritten_lasts_until_removed():
    parked = [
        Track(id, np.zeros(1), np.array([[x, 0.0, 0]]), removed=end) for id, x, end in [("p", 0, 80), ("q", 90, None)]
    ]
    assert cleaned(*parked, Flight([(200, 0)]).track(), persistent=True).ends.tolist() == [80, 200, 200]


def test_a_position_that_freezes_in_flight_ends_the_track():
    track = Flight([(400, 0)]).track()
    track.position[100:] = track.position[100]
    assert cleaned(track).ends.tolist() == [100]


def test_missing_heights():
    some, none = Flight([(100, 0)]).track("some"), Flight([(100, 0)], start=(9000, 0, 0)).track("none")
    some.position[:40, 2] = none.position[:, 2] = np.nan
    tracks = cleaned(some, none)
    assert tracks.z.tolist() == [6000] * 101 + [0] * 101


def eastward(id, centre, speed=250):
    time = np.arange(-300.0, 301, 5)
    longitude, latitude = Plane(centre).unproject(speed * time, np.full(len(time), 50.0))
    return Track(id, time, np.column_stack([longitude, latitude, np.full(len(time), 9000)]))


@pytest.mark.parametrize(
    "centres",
    [
        [(180, 10)],
        [(0, 90)],
        [(30, -90), (179.9, -60)],
        [(-120, 35), (-70, 45)],
        [(0, 0), (180, 0), (90, 0), (-90, 0), (0, 89), (20, -89)],
    ],
)
def test_speed_is_true_anywhere_on_earth(centres):
    recording = Recording(tuple(eastward(str(centre), centre) for centre in centres))
    _, tracks = clean(recording, parameters())
    assert len(tracks.movers) == len(centres)
    assert tracks.speed == pytest.approx(250, rel=0.015)


def test_true_course_far_from_the_centre():
    plane, tracks = clean(Recording((eastward("a", (-120, 50)), eastward("b", (-60, 50)))), parameters())
    middle = tracks.sample_at(np.arange(2), 0.0)
    course = tracks.heading[middle] - plane.north(tracks.x[middle], tracks.y[middle])
    assert np.degrees(course) == pytest.approx(90, abs=0.5)


def test_an_absurd_span_is_refused_before_it_is_sampled():
    with pytest.raises(InputError, match="clock_step"):
        cleaned(Track("a", np.array([0, 1e12]), np.zeros((2, 3))))


def test_a_bad_scale_is_named():
    with pytest.raises(InputError, match="clock_step"):
        cleaned(clock_step=0.0)
    with pytest.raises(InputError, match="import sensing"):
        clean(flat(), {})


coordinate = st.sampled_from([0.0, 1.0, 200.0]) | st.floats(-1e5, 1e5)
report = st.tuples(st.floats(1e-3, 200), coordinate, coordinate, coordinate | st.just(np.nan))
kind = st.sampled_from(["aircraft", "aircraft", "weapon", "ground"])


@given(st.lists(st.tuples(st.lists(report, min_size=1, max_size=14), kind, st.booleans()), max_size=5), st.booleans())
def test_any_recording_gives_well_formed_tracks(specimens, persistent):
    tracks = []
    for index, (reports, kind, is_removed) in enumerate(specimens):
        time = np.cumsum([report[0] for report in reports])
        tracks.append(Track(str(index), time, np.array(reports)[:, 1:], kind, removed=time[-1] if is_removed else None))
    scene = observed(flat(*tracks, persistent=persistent))
    tracks = scene.tracks
    assert (np.diff(tracks.offsets) >= 2).all()
    assert np.isfinite([tracks.x, tracks.y, tracks.z, tracks.speed, tracks.heading]).all()
    assert (np.diff(tracks.time)[np.diff(tracks.owner) == 0] == 1).all()
    assert [event.time for event in scene.events] == sorted(event.time for event in scene.events)
