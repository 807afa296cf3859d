"""The debrief page's size, its time to open and its frame rate, in headless Chromium.

    python benchmarks/page.py

It needs Playwright, and `chromium` on PATH. Both recordings are simulated.
"""

import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from skygram.debriefing import Debrief, debrief
from skygram.engine.recording import Recording, Track
from skygram.page import write_page
from skygram.simulation import simulate

SCREENS = ((1366, 768), (1920, 1080))
OPENED = """() => new Promise((done) => {
    const drawn = () => !document.getElementById("notice") && document.querySelector("canvas").hasAttribute("width");
    const look = () => requestAnimationFrame(drawn() ? () => done(performance.now()) : look);
    look();
})"""
FRAMES = """() => new Promise((done) => {
    const times = [];
    const note = (now) => (times.push(now), now - times[0] < 5000 ? requestAnimationFrame(note) : done(times));
    requestAnimationFrame(note);
})"""


def oca() -> Debrief:
    run = simulate("oca", seed=1, settings={"variant": "B"})
    return debrief(run.recording, plan=run.plan)


def crowded_sky(flights: int = 25, seconds: int = 7200) -> Debrief:
    """Four-ships that fly legs and turns in one area, so that all are on the map all the time."""
    rng, clock, tracks = np.random.default_rng(0), np.arange(seconds + 1.0), []
    for flight in range(flights):
        turning = clock % (rng.integers(60, 240) + 60) < 60
        heading = rng.uniform(0, 2 * np.pi) + np.cumsum(turning) * rng.choice([-1, 1]) * rng.uniform(0.03, 0.055)
        ahead = np.exp(1j * heading)
        lead = complex(*rng.uniform(-150e3, 150e3, 2)) + np.cumsum(220 * ahead)
        height = rng.uniform(4000, 10_000) + 500 * np.sin(clock / 300)
        for seat in range(4):
            east_north = lead + seat * (500 - 400j) * ahead
            position = np.column_stack([-115 + east_north.real / 89e3, 37 + east_north.imag / 111e3, height])
            name, side = f"F{flight:02} {seat + 1}", "red" if flight % 3 == 0 else "blue"
            tracks.append(Track(f"{flight + 1}0{seat}", clock, position, name=name, side=side))
    return debrief(Recording(tuple(tracks), title="100 aircraft for two hours"))


def browser_seconds(browser: Browser) -> float:
    """The CPU time of all the browser's processes, which other work on the machine hardly changes."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return sum(process["cpuTime"] for process in processes)


def measure(browser: Browser, page: Page, path: Path) -> str:
    page.wait_for_timeout(2000)  # The browser's own start is not the page's.
    before = browser_seconds(browser)
    page.goto(f"{path.as_uri()}#t=600")
    opened, opening = page.evaluate(OPENED) / 1000, browser_seconds(browser) - before
    page.keyboard.press("Space")
    before = browser_seconds(browser)
    intervals = np.diff(page.evaluate(FRAMES))
    rate, each = 1000 / intervals.mean(), 1000 * (browser_seconds(browser) - before) / len(intervals)
    return f"opens in {opened:.2f} s ({opening:.2f} s of CPU), plays at {rate:.0f} frames/s ({each:.1f} ms of CPU each)"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for make in (oca, crowded_sky):
            result, path = make(), Path(folder) / f"{make.__name__}.html"
            started = time.process_time()
            write_page(result, path)
            print(f"{make.__name__}: {path.stat().st_size / 1e6:.2f} MB, made in {time.process_time() - started:.2f} s")
            for width, height in SCREENS:
                with browser.new_context(viewport={"width": width, "height": height}) as context:
                    print(f"  {width}x{height}: {measure(browser, context.new_page(), path)}")


if __name__ == "__main__":
    main()
