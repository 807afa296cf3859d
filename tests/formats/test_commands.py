import io
import json
import sys
import time

from formats.specimens import SPECIMENS

from skygram import progress

PLUGIN = """
import numpy as np
from skygram.engine.api import Format, Recording, Track, hookimpl

def read(source):
    rows = np.loadtxt(source.content.splitlines()[1:])
    return Recording((Track("probe", rows[:, 0], rows[:, 1:]),))

@hookimpl
def register_formats(register):
    register(Format("probe", read=read, recognises=lambda source: source.head.startswith(b"PROBE")))
"""


def saved(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / name


def test_info_says_what_is_held_and_what_was_dropped(cli, tmp_path):
    result = cli("info", saved(tmp_path, "a.igc", SPECIMENS["glider.igc"]), "--json", tmp_path / "a.json")
    assert result.status == 0
    for words in ("igc", "2009-12-31 23:59:55", "1 aircraft; 2 reports", "ZK-GAB", "Dropped 1 report", "no fix"):
        assert words in result.out
    assert json.loads((tmp_path / "a.json").read_text())["tracks"][0]["reports"] == 2


def test_info_lets_no_name_drive_the_terminal(cli, tmp_path):
    assert "\x1b" not in cli("info", saved(tmp_path, "a.csv", "time,id,lat,lon\n0,a\x1b[2J,50,5\n")).out


def test_convert_takes_the_reading_options(cli, tmp_path):
    table = saved(tmp_path, "a.csv", "when,lat,lon,alt\n0,50,5,1000\n")
    refused = cli("convert", table, "-o", tmp_path / "b.csv", "--column", "time=when")
    assert (refused.status, "--unit height=ft" in refused.err) == (2, True)
    assert cli("convert", table, "-o", tmp_path / "b.csv", "--column", "time=when", "--unit", "height=ft").status == 0
    assert (tmp_path / "b.csv").read_text().splitlines()[1].startswith("0,a,50,5,304.8")


def test_convert_never_overwrites_its_input(cli, tmp_path):
    table = saved(tmp_path, "a.csv", SPECIMENS["plain.csv"])
    assert cli("convert", table, "-o", table).status == 2
    assert table.read_text(encoding="utf-8") == SPECIMENS["plain.csv"]


def test_a_missing_file_is_named(cli, tmp_path):
    result = cli("info", tmp_path / "gone.acmi")
    assert (result.status, result.err.startswith(str(tmp_path / "gone.acmi"))) == (2, True)


def test_a_one_file_plugin_adds_a_format(cli, tmp_path):
    log = saved(tmp_path, "log", "PROBE\n0 5 50 100\n1 5.001 50 100\n")
    assert "probe" in cli("info", log, "--plugin", saved(tmp_path, "probe.py", PLUGIN)).out


def test_progress_rises_to_one_over_several_files(read, tmp_path):
    shares = []
    read([saved(tmp_path, "a.acmi", SPECIMENS["current.acmi"])] * 2, progress=shares.append)
    assert (shares, shares[-1]) == (sorted(shares), 1)


def test_long_work_shows_on_a_terminal(monkeypatch):
    terminal = type("Terminal", (io.StringIO,), {"isatty": lambda _: True})()
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(progress, "_PATIENCE", 0)
    monkeypatch.setenv("TERM", "xterm")
    deadline = time.monotonic() + 20
    with progress.showing("Reading") as report:
        report(0.5)
        while "50%" not in terminal.getvalue() and time.monotonic() < deadline:
            time.sleep(0.02)
    assert "50%" in terminal.getvalue()
