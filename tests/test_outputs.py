"""Slips in naming an output lose nothing."""

import os
import stat

import pytest

from skygram.engine.files import write_text

TABLE = "time,id,x_m,y_m\n0,a,0,0\n1,a,200,0\n2,a,400,0\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).write_text(TABLE)
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        "parse --json a.csv b.csv",
        "debrief --json a.csv b.csv",
        "info --json a.csv b.csv",
        "simulate orbit -o c.csv --truth a.csv",
        "simulate orbit -o c.csv --plan a.csv",
        "info b.csv --json .",
        "info b.csv --json -",
        "info b.csv --json a.csv/c.json",
        "new .",
    ],
)
def test_a_slip_is_refused_and_changes_nothing(cli, folder, command):
    assert cli(*command.split()).status == 2
    assert {file.name: file.read_text() for file in folder.iterdir()} == {"a.csv": TABLE, "b.csv": TABLE}


@pytest.mark.parametrize("command", ["parse a.csv --json out", "simulate orbit -o c.csv --truth t --plan p.toml"])
def test_a_command_replaces_what_it_wrote_before(cli, command):
    assert [cli(*command.split()).status for _ in range(2)] == [0, 0]


def test_a_link_is_written_through_and_a_private_file_stays_private(folder):
    (folder / "a.csv").chmod(0o600)
    (folder / "link").symlink_to("a.csv")
    write_text(folder / "link", "new")
    assert (folder / "link").is_symlink()
    assert (folder / "a.csv").read_text() == "new"
    assert stat.S_IMODE((folder / "a.csv").stat().st_mode) == 0o600


def test_a_pipe_is_written_to(folder):
    os.mkfifo(folder / "pipe")
    with os.fdopen(os.open(folder / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_text(folder / "pipe", "through")
        assert reader.read() == "through"
    assert (folder / "pipe").is_fifo()
