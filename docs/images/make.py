"""Make the pictures in this folder again, from simulated missions.

    python docs/images/make.py

The screenshot needs Playwright, and `chromium` on PATH.
"""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from skygram.demo import SEED, demo
from skygram.plots import plot, tree_plot
from skygram.simulation import simulate

HERE = Path(__file__).parent


def plots() -> None:
    run = simulate("sneak_attack", seed=SEED)
    pictures = plot(run.truth, run.recording) | {"tree": tree_plot(run.truth, "alpha")}
    for view, picture in pictures.items():
        picture.save(HERE / f"{view}.svg")


def screenshot() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1600, "height": 900})
        page.goto(demo(folder, say=lambda _: None).as_uri())
        page.locator("#scorecard [data-name=fumble]").click()
        page.wait_for_timeout(500)
        page.screenshot(path=HERE / "page.png")


if __name__ == "__main__":
    plots()
    screenshot()
