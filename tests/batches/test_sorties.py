import json

import pytest

from skygram.simulation import simulate


@pytest.fixture
def week(hop, tmp_path):
    """Two sorties, one with a plan of its own, and a corrupt file."""
    folder = tmp_path / "week"
    simulate("hop", hop, seed=1).write(folder / "index.zip.acmi", plan=folder / "index.plan.toml")
    simulate("hop", hop, seed=2).write(folder / "<b>2026.03.01.csv", truth=folder / "<b>2026.03.01.truth.json")
    (folder / "crashed.acmi").write_bytes(b"PK\x03\x04 and no more")
    (folder / "notes.md").write_text("not a recording")
    return folder


def test_each_sortie_gets_a_page_and_a_bad_file_stops_nothing(cli, hop, week, tmp_path):
    result = cli("debrief", "--each", week, "--grammar", hop, "-o", tmp_path / "out", "--workers", 1)
    assert result.status == 0
    assert "Debriefed 2 of 3 sorties." in result.out
    assert "crashed" in result.out
    assert json.loads((tmp_path / "out/index_.json").read_text())["objectives"]["quick"]["verdict"] == "achieved"
    assert (tmp_path / "out/<b>2026.03.01.html").is_file()
    index = (tmp_path / "out/index.html").read_text()
    assert all(words in index for words in ("By sortie", "By pilot", "HOP 2", "Not debriefed", "&lt;b&gt;2026"))
    assert "<b>" not in index


def test_only_what_changed_is_done_again(cli, hop, week, tmp_path):
    def stamps():
        cli("debrief", "--each", week, "--grammar", hop, "-o", tmp_path / "out", "--workers", 1)
        return {page.name: page.stat().st_mtime_ns for page in (tmp_path / "out").glob("*.html")}

    before = stamps()
    with (week / "index.plan.toml").open("a") as plan:
        plan.write("# corrected\n")
    assert {name for name, stamp in stamps().items() if stamp != before[name]} == {"index.html", "index_.html"}


def test_a_shared_plan_serves_those_without_their_own(cli, hop, week, tmp_path):
    (tmp_path / "shared.toml").write_text('mission = "hop"\n[roles]\npair = ["NOBODY*"]\n')
    options = "--grammar", hop, "--plan", tmp_path / "shared.toml", "--workers", 1
    result = cli("debrief", "--each", week, *options, "-o", tmp_path / "out")
    assert "Debriefed 1 of 3" in result.out
    assert "NOBODY" in result.out


def test_the_output_is_never_the_folder_of_recordings(cli, week):
    assert cli("debrief", "--each", week, "-o", week).status == 2
    assert cli("debrief", "--each", week).status == 2


def test_no_output_says_where_the_inputs_lie(cli, hop, week, tmp_path):
    (tmp_path / "shared.toml").write_text('mission = "hop"\n[roles]\npair = ["NOBODY*"]\n')
    options = "--grammar", hop, "--plan", tmp_path / "shared.toml", "--workers", 1
    cli("debrief", "--each", week, *options, "-o", tmp_path / "out")
    assert "shared.toml:3:1" in (tmp_path / "out/index.html").read_text()
    assert not [file for file in (tmp_path / "out").iterdir() if str(tmp_path) in file.read_text()]


def test_it_is_bad_input_if_no_sortie_can_be_debriefed(cli, week, tmp_path):
    result = cli("debrief", "--each", week, "--set", "nothing=1", "-o", tmp_path / "out", "--workers", 1)
    assert result.status == 2
    assert "there is no parameter 'nothing'" in result.err


def test_a_folder_points_to_each(cli, week):
    assert "--each" in cli("debrief", week).err


def test_a_sortie_is_done_again_when_the_grammar_that_its_plan_names_changes(cli, hop, week, tmp_path, monkeypatch):
    def verdict(limit):
        (tmp_path / "hop.sky").write_text(hop.read_text().replace("within 5 min", limit))
        cli("debrief", "--each", week, "-o", "out", "--workers", 1)
        return json.loads((tmp_path / "out/index_.json").read_text())["objectives"]["quick"]["verdict"]

    monkeypatch.chdir(tmp_path)
    assert [verdict("within 5 min"), verdict("within 5 s")] == ["achieved", "failed"]
