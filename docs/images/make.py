"""Make the pictures in this folder again, from simulated missions.

    python docs/images/make.py

The screenshot needs Playwright, Pillow, and `chromium` on PATH.
"""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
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
        page.locator("#scorecard .verdict", has_text="Broken").first.click()
        page.get_by_label("Zoom out").click()
        page.wait_for_timeout(500)
        picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(HERE / "page.png", optimize=True)


if __name__ == "__main__":
    plots()
    screenshot()
