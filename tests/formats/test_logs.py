"""Exports and loggers' files. In each specimen an aircraft flies 0.01° and climbs from 1,000 to 2,000 ft in 10 s."""

import gzip
import io
import zipfile
from datetime import datetime

import numpy as np
import pytest
from formats.comparing import assert_same_tracks
from formats.specimens import SPECIMENS
from hypothesis import given, settings
from hypothesis import strategies as st

from skygram import archives
from skygram.engine.errors import InputError


def zipped(**members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name.replace("_", "."), content)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("name", "track_id", "epoch", "longitude", "latitude"),
    [
        ("traffic.csv", "484506", "2018-05-30T15:21:38Z", 4.73, 52.32),
        ("flightradar24.csv", "KITE11", "2025-01-28T15:57:24Z", -118.15, 35.05),
        ("garmin.csv", "unnamed", "2011-08-12T14:59:07Z", -96.61, 47.84),
        ("tacview.csv", "102", "2011-06-02T05:00:00Z", 41.6, 41.5),
        ("logger.gpx", "D-EABC", "2015-01-01T08:29:50Z", 13.9, 51.5),
        ("track.kml", "N123", "2023-12-10T16:15:30Z", -121.8, 38.28),
        ("points.kml", "N456", "2023-12-10T16:15:30Z", -121.8, 38.28),
        ("glider.igc", "ZK-GAB", "2009-12-31T23:59:55Z", -176.1, -38.5),
        ("trace.json", "ac671b", "2025-02-04T21:13:44Z", -88.03, 16.77),
        ("line.geojson", "g1", "2020-01-01T00:00:00Z", 5, 50),
    ],
)
def test_each_is_known_by_its_content(load, name, track_id, epoch, longitude, latitude):
    recording = load(SPECIMENS[name], "unnamed.txt")
    (track,) = recording.tracks
    assert (track.id, track.kind, track.time.tolist()) == (track_id, "aircraft", [0, 10])
    assert recording.epoch == datetime.fromisoformat(epoch)
    np.testing.assert_allclose(
        track.position[:, :2], [[longitude, latitude], [longitude, latitude + 0.01 * np.sign(latitude)]]
    )
    np.testing.assert_allclose(track.position[:, 2], [304.8, 609.6], atol=0.5)


def test_kmz(load):
    kmz = zipped(doc_kml=SPECIMENS["track.kml"], icon_png=b"\x89PNG")
    assert_same_tracks(load(SPECIMENS["track.kml"]), load(kmz, "flight.kmz"))


def test_kml_points_of_two_aircraft_in_one_folder(load):
    marks = "".join(
        f"<Placemark><name>{name}</name><TimeStamp><when>2020-01-01T00:00:0{second}Z</when></TimeStamp>"
        f"<Point><coordinates>5.00{second},{latitude}</coordinates></Point></Placemark>"
        for second in range(3)
        for name, latitude in (("A", 50), ("B", 51))
    )
    assert [(track.id, len(track.time)) for track in load(f"<kml>{marks}</kml>").tracks] == [("A", 3), ("B", 3)]


def test_truncated_xml_gives_what_it_holds(load):
    text = SPECIMENS["logger.gpx"]
    recording = load(text[: text.index("609.6")])
    assert len(recording.tracks[0].time) == 1
    assert "truncated" in recording.notes[0]


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped(a_acmi=content)])
def test_a_truncated_archive_gives_what_it_holds(load, pack):
    lines = "".join(f"#{second}\na,T={5 + second / 997:.7f}|50|5000\n" for second in range(3000))
    packed = pack(f"FileType=text/acmi/tacview\nFileVersion=2.2\n{lines}".encode())
    recording = load(packed[: len(packed) // 2])
    (track,) = recording.tracks
    assert 1000 < len(track.time) < 2000
    np.testing.assert_allclose(track.position[:, 0], 5 + track.time / 997)
    assert "truncated" in recording.notes[0]


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda content: zipped(a_csv=content)])
def test_the_size_limit_holds_however_a_file_is_packed(load, pack, monkeypatch):
    monkeypatch.setattr(archives, "LARGEST", 10_000)
    with pytest.raises(InputError, match="more than the limit"):
        load(pack(b"0" * 20_000))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<gpx><rte><rtept lat="1" lon="2"/></rte></gpx>', "only a route"),
        ("<kml><Placemark><LineString/></Placemark></kml>", "no track with times"),
        ("<kml>\n<a></b></kml>", ":2:1: this is not well-formed"),
        ('<!DOCTYPE kml [<!ENTITY a "aa">]><kml>&a;</kml>', "entities"),
        ('{"icao": "a", "trace": 3}', "not a readsb trace"),
        ('{"trace": ' + "[" * 100_000, "nested too deeply"),
        (b"PAR1 and no more", "Parquet file is damaged"),
        (b"7z\xbc\xaf\x27\x1c", "7z"),
        (b"\x1f\x8b\x08\x00" + b"\xff" * 30, "damaged"),
        (zipped(a_csv="", b_csv=""), "holds 2 files"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_refusals_name_the_cause(load, content, cause):
    with pytest.raises(InputError, match=cause):
        load(content)


@pytest.mark.parametrize("name", SPECIMENS)
@settings(max_examples=15)
@given(data=st.data())
def test_a_corrupt_file_gives_tracks_or_a_message_and_so_stalls_no_batch(load, name, data):
    content = SPECIMENS[name].encode()
    start = data.draw(st.integers(0, len(content)))
    damaged = content[:start] + data.draw(st.binary(max_size=4)) + content[start + data.draw(st.integers(0, 60)) :]
    try:
        tracks, message = load(damaged, name).tracks, ""
    except InputError as error:
        tracks, message = (), str(error)
    assert tracks or name in message
    assert all(np.all(np.diff(track.time) > 0) for track in tracks)


def test_every_outside_file_is_read_or_refused_by_name(data, read):
    refused = {}
    for path in [*data.glob("acmi/*"), *data.glob("tracks/*")]:
        try:
            assert any(track.kind == "aircraft" for track in read(path).tracks)
        except InputError as error:
            refused[path.name] = error.message
    assert refused.keys() == {"dcs-scrambled.zip.acmi", "contest-route.gpx", "contest-gates.tsv"}
    assert "scrambled" in refused["dcs-scrambled.zip.acmi"]
    assert "route" in refused["contest-route.gpx"]


def test_outside_episodes_and_midnight(data, read):
    assert len(read(data / "acmi/jsbsim-time-resets.zip.acmi").tracks) == 2 * 18
    assert read(data / "tracks/glider-midnight.igc").end == 4 * 3600 + 20 * 60 + 22
