"""One project and one browser for all of a module's tests."""

import pytest
from playwright.sync_api import expect

from tests.page import CHROMIUM, chromium, serving
from tests.rig.install import require
from tests.sandbox import Sandbox
from tests.web import project

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    require(CHROMIUM, "Chromium")
    sandbox = Sandbox(tmp_path_factory.mktemp("page"))
    project.fill(sandbox)
    project.teach(sandbox)
    with serving(sandbox, "--yes", "--no-open") as sandbox.served, chromium(sandbox) as browser:
        sandbox.page = browser.new_page()
        yield sandbox


@pytest.fixture
def page(shop):
    """The page, which may neither fail in a script nor ask for anything from elsewhere."""
    page, faults = shop.page, []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda line: "Content Security" in line.text and faults.append(line.text),
        "request": lambda request: "//127.0.0.1:" in request.url or faults.append(request.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    page.visit = lambda path: page.goto(shop.served.address + path)
    yield page
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert not faults
