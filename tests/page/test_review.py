"""Reviewing in the page, and what the other commands make of its exports."""

import json
import shutil

import pytest

from skygram.labels import read_labels
from skygram.plans import read_plan


def export(page, button, folder):
    with page.expect_download() as waiting:
        page.get_by_role("button", name=button).click()
    path = folder / waiting.value.suggested_filename
    waiting.value.save_as(path)
    return path


def answer(page, name, verdict):
    return page.locator(f"fieldset[name={name}] button.{verdict}")


def drag_boundary(page, pixels):
    box = page.locator(".boundary").first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + pixels, y, steps=2)
    page.mouse.up()


def note(page, key, text):
    page.keyboard.press(key)
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def test_edits_survive_a_reload_and_feed_debrief_and_learn(oca, visit, expect, cli, tmp_path):
    page = visit(oca.page, "#t=700")
    note(page, "b", 'Late <b>"push"</b>')
    note(page, "c", "spin")
    answer(page, "attrition", "failed").click()
    drag_boundary(page, 40)
    page.get_by_role("button", name="Accept the rest").click()

    page.reload()
    page.get_by_role("tab", name="Review").click()
    expect(answer(page, "attrition", "failed")).to_have_attribute("aria-pressed", "true")
    exported, plan = export(page, "Export labels", tmp_path), export(page, "Export plan", tmp_path)

    recording = oca.debrief.scene.recording
    labels = read_labels(exported, recording)
    assert labels.objectives == {name: one.verdict for name, one in oca.debrief.objectives.items()} | {
        "attrition": "failed"
    }
    assert labels.tactical_objectives.keys() == oca.debrief.tactical_objectives.keys()
    assert [(mark.time, mark.text) for mark in labels.bookmarks] == [(700, 'Late <b>"push"</b>')]
    seconds_a_pixel = (recording.end - recording.begin) / page.locator(".ruler .track").bounding_box()["width"]
    assert labels.phases[1].begin == pytest.approx(oca.debrief.phases[1].begin + 40 * seconds_a_pixel, abs=5)
    resolved = read_plan(plan).resolve(recording)
    assert [(call.time, call.text) for call in resolved.calls] == [(700, "spin")]
    assert resolved.roles == oca.debrief.scene.plan.roles

    # The exports are named so that `learn` finds them beside their recording.
    copy, again = shutil.copy(oca.recording, tmp_path), tmp_path / "again.html"
    assert cli("learn", "spec", copy, "--json", tmp_path / "learned.json").status == 0
    assert json.loads((tmp_path / "learned.json").read_text())

    assert cli("debrief", copy, "--plan", plan, "--labels", exported, "-o", again).status == 0
    page = visit(again)
    expect(page.locator("#scorecard [data-name=attrition]")).to_contain_text("Failed")
    expect(page.locator(".tick.call", has_text="SPIN")).to_have_count(1)
    page.get_by_role("tab", name="Review").click()
    assert read_labels(export(page, "Export labels", tmp_path)) == labels


def test_only_what_the_reviewer_said_is_exported_and_an_edit_can_be_undone(oca, visit, expect, tmp_path):
    page = visit(oca.page, "#tab=review")
    answer(page, "valid_id", "achieved").click()
    drag_boundary(page, 2000)
    page.get_by_role("button", name="Remove Egress").click()
    phases = read_labels(export(page, "Export labels", tmp_path)).phases
    assert [phase.name for phase in phases] == [phase.name for phase in oca.debrief.phases[:-1]]

    page.get_by_role("button", name="Discard edits").click()
    for _ in range(3):
        page.get_by_role("button", name="Undo").click()
    labels = read_labels(export(page, "Export labels", tmp_path))
    assert (labels.objectives, labels.contracts, labels.phases) == ({"valid_id": "achieved"}, {}, ())
