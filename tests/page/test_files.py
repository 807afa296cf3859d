"""The page and the bookmarks as files, and the demo. None of these needs a browser."""

import re
from pathlib import Path

import pytest

from skygram.bookmarks import write_bookmarks
from skygram.engine.errors import InputError
from skygram.labels import fingerprint
from skygram.page import render
from skygram.recordings import read


def test_an_oca_page_is_small_and_stands_alone(oca):
    text = oca.page.read_text(encoding="utf-8")
    assert len(text.encode()) < 3_000_000
    assert "default-src 'none'" in text
    assert re.findall(r'(?:src|href)="([^"]*)"', text) == ["data:,"]
    assert not re.search(r"^(import|export) ", text, re.MULTILINE)
    assert render(oca.debrief) == text


def test_bookmarks_mark_phases_and_failures_and_change_nothing_else(oca, tmp_path):
    write_bookmarks(oca.debrief, tmp_path / "marked.acmi")
    marked, original = read(tmp_path / "marked.acmi"), oca.debrief.scene.recording
    bookmarks = {event.text.removeprefix("skygram: "): event for event in marked.events if event.kind == "bookmark"}
    assert bookmarks["Phase: Egress"].time == pytest.approx(oca.debrief.phases[-1].begin)
    breach = oca.debrief.contracts["fumble"].evidence[-1]
    (found,) = (event for text, event in bookmarks.items() if text.startswith("BROKEN") and breach.text in text)
    assert (found.time, found.source) == (pytest.approx(breach.time), breach.assets[0])
    assert [event for event in marked.events if event.kind != "bookmark"] == list(original.events)
    assert fingerprint(marked) == fingerprint(original)


def test_bookmarks_are_refused_for_a_format_that_would_drop_them(oca, tmp_path):
    with pytest.raises(InputError, match="written as ACMI"):
        write_bookmarks(oca.debrief, tmp_path / "marked.csv")


def test_the_demo_ends_with_the_path_of_a_page_with_a_broken_contract(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = cli("demo", "-o", "first look")
    assert run.status == 0
    assert all(word in run.out for word in ("feint", "standoff_attack", "BROKEN"))
    page = Path(run.out.splitlines()[-1])
    assert page.parent == tmp_path / "first look"
    assert page.read_text(encoding="utf-8").startswith("<!doctype html>")
    assert len(list(page.parent.glob("*.svg"))) == 5
