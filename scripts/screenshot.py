"""Takes docs/ui.png from the demo's session. Run `python -m scripts.screenshot` in the root."""

import tempfile

from holdover.demo import play_demo
from tests.page import chromium, serving
from tests.sandbox import Sandbox

with tempfile.TemporaryDirectory() as root:
    sandbox = Sandbox(root)
    play_demo(sandbox.home)
    sandbox.project = sandbox.home / "shop"
    with serving(sandbox, "--yes", "--no-open") as served, chromium(sandbox) as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 940})
        page.goto(f"{served.address}sessions")
        page.locator(".row").first.click()
        page.get_by_role("link", name="Compactions", exact=True).click()
        page.wait_for_url("**view=compactions")
        if sandbox.root.name in page.inner_text("body"):
            raise SystemExit("The page shows a path of this machine")
        page.screenshot(path="docs/ui.png")
