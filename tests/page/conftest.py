import shutil
from types import SimpleNamespace

import pytest

from skygram.debriefing import debrief
from skygram.page import write_page
from skygram.simulation import simulate


@pytest.fixture(scope="session")
def oca(tmp_path_factory):
    """A simulated mission whose escort breaks the Fumble contract: its files, its debrief and its page."""
    folder = tmp_path_factory.mktemp("oca")
    recording, plan, page = folder / "oca.acmi", folder / "oca.plan.toml", folder / "oca.html"
    simulate("oca", seed=1, settings={"variant": "B"}, require=["fumble=broken"]).write(recording, plan=plan)
    result = debrief(recording, plan=plan)
    write_page(result, page)
    return SimpleNamespace(recording=recording, plan=plan, page=page, debrief=result)


@pytest.fixture(scope="module")
def browser():
    """Not kept for the session, since Playwright holds an event loop that other tests would trip over."""
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if not executable:
        pytest.skip("the page's browser tests need `chromium` on PATH")
    api = pytest.importorskip("playwright.sync_api", reason="the page's browser tests need Playwright")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def visit(browser):
    """Open a page from its file. The test fails if the page logs anything or asks for anything else."""
    faults = []
    with browser.new_context(viewport={"width": 1366, "height": 768}, offline=True) as context:
        context.set_default_timeout(20_000)
        context.on("console", lambda message: faults.append(message.text))
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))

        def open_page(path, link=""):
            page = context.new_page()
            page.goto(path.as_uri() + link)
            page.wait_for_selector("#map canvas[width]")
            return page

        yield open_page
    assert faults == []


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    expect.set_options(timeout=20_000)
    return expect
