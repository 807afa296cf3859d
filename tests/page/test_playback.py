"""The page in a browser, as a commander uses it in a debrief."""

import re
from itertools import combinations

import numpy as np
from attrs import evolve

from skygram.debriefing import debrief, score
from skygram.engine.recording import Event, Recording, Track
from skygram.engine.situation import Evidence, Node, Tree
from skygram.page import write_page
from skygram.parsing import analyse

CLOCK = "#clock strong"
KNOT = 1852 / 3600
LABELS_AT = """(time) => new Promise((done) => {
    const context = document.querySelectorAll("#map canvas")[1].getContext("2d");
    let labels = [];
    context.clearRect = () => { labels = []; };
    context.fillText = (text, x, y) =>
        labels.push({ text, x, y, right: x + context.measureText(text).width, colour: context.fillStyle });
    addEventListener("hashchange", () => requestAnimationFrame(() => done(labels)), { once: true });
    location.hash = `t=${time}`;
})"""


def picture(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.locator("#map canvas").last.evaluate("(canvas) => canvas.toDataURL()")


def head_on(names=("VIPER 1", "MIG 1"), **fields):
    """Two aircraft 60 nm apart at one height, each flying straight at the other at 360 kt, from west and east."""
    time = np.arange(0.0, 241.0)
    flown, level = 360 * KNOT * time, np.full_like(time, 3048.0)
    tracks = (
        Track("1", time, np.column_stack([flown, 0 * time, level]), name=names[0], side="blue"),
        Track("2", time, np.column_stack([60 * 1852 - flown, 0 * time, level]), name=names[1], side="red"),
    )
    return Recording(tracks, geographic=False, **fields)


def test_it_opens_on_the_scorecard_then_plays_and_seeks(oca, visit, expect):
    page = visit(oca.page)
    for name in (*oca.debrief.objectives, *oca.debrief.contracts):
        expect(page.locator(f"#scorecard [data-name={name}]")).to_be_in_viewport()
    expect(page.locator(".moment").first).to_be_in_viewport()
    start, before = page.inner_text(CLOCK), picture(page)

    page.get_by_label("Play", exact=True).click()
    expect(page.locator(CLOCK)).not_to_have_text(start)
    page.keyboard.press("Space")
    expect(page.get_by_label("Play", exact=True)).to_be_visible()
    assert picture(page) != before

    page.keyboard.press("Home")
    page.keyboard.press("Shift+ArrowRight")
    expect(page.locator(CLOCK)).to_have_text(oca.debrief.clock(60))

    egress = oca.debrief.phases[-1]
    page.locator(".phase").last.dblclick()
    expect(page.locator(CLOCK)).to_have_text(oca.debrief.clock(egress.begin))
    expect(page.locator("#phase strong")).to_have_text("Egress")

    page.locator(".tick.call").first.click(position={"x": 1, "y": 5})
    expect(page.locator("#last-call strong")).to_have_text(oca.debrief.calls[0].text.upper())

    page.locator(".ruler .track").click(position={"x": 0, "y": 5})
    expect(page.locator("#phase strong")).to_have_text("Escort push")


def test_a_verdict_leads_to_its_evidence_and_a_link_comes_back_to_it(oca, visit, expect):
    page = visit(oca.page)
    _call, breach, *_ = oca.debrief.contracts["fumble"].evidence
    culprit = oca.debrief.names[breach.assets[0]]

    page.locator("#scorecard [data-name=fumble]", has_text="Broken").click()
    expect(page.locator(CLOCK)).to_have_text(oca.debrief.clock(breach.time))
    expect(page.locator(".caption")).to_contain_text(breach.text)
    expect(page.locator("#inspector")).to_contain_text(culprit)
    expect(page.locator(".lane.selected").first).to_contain_text(culprit.split()[0])

    expect(page).to_have_url(re.compile("view=.*id="))
    again = visit(oca.page, page.url[page.url.index("#") :])
    expect(again.locator(CLOCK)).to_have_text(page.inner_text(CLOCK))
    expect(again.locator("#inspector")).to_contain_text(culprit)


def test_the_tree_and_the_timeline_lead_to_each_other(oca, visit, expect):
    page = visit(oca.page, "#tab=situation&t=nonsense&view=1_2&tree=99&id=nobody")
    page.locator(".lanes .activity[data-name=orbit]").first.click()
    expect(page.locator(".node[aria-current]")).to_be_in_viewport()
    expect(page.locator(".why")).to_contain_text("confident")

    page.locator(".node", has_text="Strike").first.click()
    expect(page.locator(".lane.selected").first).to_contain_text("Strike")
    expect(page.locator(".band").first).to_be_visible()

    page.get_by_label("Aircraft of BUICK").click()
    expect(page.locator(".lane.member .name")).to_contain_text(["BUICK"] * 4)


def test_a_rival_says_how_it_differs_and_why(tmp_path, visit, expect):
    analysis = analyse(head_on())
    best = analysis.situation.trees[0]
    lap = Evidence("where turned ~ normal(360 deg, 10 deg)", np.radians(350), -2.0, "deg")
    orbit = Node("r1", "stage", "orbit", "Activity", ("1",), 30, 90, confidence=0.25, factors=(lap, lap))
    rival = Tree(evolve(best.root, children=(*best.root.children, orbit)), 0.25)
    write_page(
        score(evolve(analysis, situation=evolve(analysis.situation, trees=(best, rival)))), tmp_path / "page.html"
    )
    page = visit(tmp_path / "page.html", "#tab=situation")
    page.get_by_role("button", name="Rival 1 25%").click()
    page.get_by_role("button", name="Adds: Orbit, VIPER 1").click()
    expect(page.locator(".why h2")).to_contain_text("25% confident")
    expect(page.locator(".why td")).to_have_text([lap.clause, "350 deg", "+4.0"])
    expect(page.locator(CLOCK)).to_have_text("00:00:30")


def test_labels_stand_apart_and_flash_at_a_change_or_a_loss(oca, visit):
    page = visit(oca.page)
    loss = next(loss for loss in oca.debrief.losses if loss.kind == "aircraft")
    change = oca.debrief.activities[oca.debrief.roles["strike"][0]][1]
    for time, word, colour in [(loss.time, "Down", "--bad"), (change.begin, change.name.capitalize(), "--flash")]:
        labels = page.evaluate(LABELS_AT, time + 1)
        flash = page.evaluate("(name) => getComputedStyle(document.body).getPropertyValue(name)", colour)
        assert (word, flash) in [(label["text"], label["colour"]) for label in labels]
        for one, other in combinations(labels, 2):
            assert abs(one["y"] - other["y"]) > 10 or max(one["x"], other["x"]) >= min(one["right"], other["right"])


def test_the_map_pans_zooms_and_fits_again(oca, visit):
    page = visit(oca.page, "#t=600")
    whole = picture(page)
    page.mouse.move(800, 250)
    page.mouse.wheel(0, -300)
    page.wait_for_url(re.compile("view="))
    zoomed = picture(page)
    page.mouse.down()
    page.mouse.move(900, 300, steps=2)
    page.mouse.up()
    assert len({whole, zoomed, picture(page)}) == 3
    page.get_by_label("Fit everything").click()
    page.wait_for_url(lambda url: "view=" not in url)


def test_a_pair_is_measured_in_aviators_units(tmp_path, visit, expect):
    write_page(debrief(head_on()), tmp_path / "page.html")
    page = visit(tmp_path / "page.html", "#t=150&id=1&id=2")
    expect(page.locator("figure[data-name=Range] output")).to_have_text("30.0 nm")
    expect(page.locator("figure[data-name=Bearing] output")).to_have_text("090° true")
    expect(page.locator("figure[data-name=Closure] output")).to_have_text("720 kt")
    expect(page.locator("#inspector li").last).to_contain_text("10,000 ft · 360 kt · 270°")


def test_markup_in_a_callsign_title_or_call_shows_as_text(tmp_path, visit, expect):
    text = "</script></title><img src=x onerror=alert(1)><!-- script -->$facts & \"'"
    write_page(
        debrief(head_on((text, "MIG 1"), title=text, events=(Event(10, "call", "1", text=text),))),
        tmp_path / "page.html",
    )
    page = visit(tmp_path / "page.html", "#t=20&id=1")
    expect(page).to_have_title(text)
    expect(page.locator("#banner h1")).to_have_text(text)
    expect(page.locator("#inspector strong")).to_have_text(text)
    expect(page.locator("#last-call strong")).to_have_text(text.upper())
    expect(page.locator("img")).to_have_count(0)


def test_on_paper_it_is_the_scorecard_with_all_its_evidence(oca, visit, expect):
    page = visit(oca.page)
    page.emulate_media(media="print")
    expect(page.locator("#map")).to_be_hidden()
    printed = page.inner_text("#report")
    for judgement in (*oca.debrief.objectives.values(), *oca.debrief.contracts.values()):
        assert judgement.title in printed
        assert all(moment.text in printed for moment in judgement.evidence)
