"""Each flow in a real browser. One project is shared, and each test changes things of its own."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.web import project
from tests.web.clicks import follow, press
from tests.web.project import MARKUP, remember, stored

pytestmark = pytest.mark.slow


def test_lessons_come_first_with_their_quotes_and_take_each_verdict(shop, page):
    page.visit("")
    docker, release = (page.locator("article", has_text=text) for text in ("Docker", "release"))
    expect(page.locator("article").first).to_contain_text("said 2 times in 2 sessions")
    expect(docker.locator("blockquote")).to_contain_text(["stop trying", "no Docker in here"])
    expect(docker).to_contain_text("delivered 1 time")
    pitfalls = page.get_by_role("region", name="Pitfalls")
    expect(pitfalls).to_contain_text("Worked: tool sync --shallow")
    expect(pitfalls).to_contain_text("delivered 1 time")
    press(page, "Confirm", docker)
    expect(docker).to_contain_text("Confirmed")

    reject = release.get_by_role("button", name="Reject")
    left = reject.bounding_box()["x"]
    release.get_by_text("Reword").click()
    assert reject.bounding_box()["x"] == left
    release.get_by_label("Your wording").fill("word " * 2001)
    press(page, "Save", release)
    expect(page.get_by_role("alert")).to_contain_text("over the limit")
    expect(release.get_by_label("Your wording")).to_have_value(("word " * 2001).strip())
    release.get_by_label("Your wording").fill("Ask before a release.")
    press(page, "Save", release)
    expect(release.locator(".title")).to_have_text("Ask before a release.")
    follow(page, "Make a law", release)
    page.get_by_label("In the repository").check()
    press(page, "Accept")
    written = (shop.project / ".holdover/constitution.yaml").read_text(encoding="utf-8")
    assert "Ask before a release." in written and "Zorblatt" not in written

    page.visit("")
    expect(release.locator(".tag")).to_contain_text(["Confirmed", "Law"])
    imports = page.locator("article", has_text="Sort imports")
    press(page, "Reject", imports)
    expect(page.get_by_role("status")).to_contain_text("Hidden with it")
    expect(imports).to_have_count(0)
    follow(page, "Rejected")
    press(page, "Bring back")
    expect(page.get_by_role("status")).to_contain_text("Brought back")
    assert "Sort imports" in shop.served.fetch("?view=unconfirmed").text

    page.visit("")
    release.get_by_text("Reword").click()
    release.get_by_label("Your wording").fill("Ask twice before a release.")
    press(page, "Save", release)
    expect(page.get_by_role("status")).to_contain_text("The law that was made from it stays")
    press(page, "Reject", release)
    expect(page.get_by_role("status")).to_contain_text("The law that was made from it stays")


def test_sessions_are_filtered_and_a_past_compaction_shows_what_would_have_come_back(page):
    page.visit("sessions?page=9")
    expect(page.get_by_role("link", name="Previous")).to_have_count(0)
    expect(page.locator(".empty")).to_contain_text("The list ends before page 9")
    follow(page, "Go to its first page")
    page.get_by_label("Compacted").check()
    press(page, "Filter")
    expect(page.locator(".row")).to_have_count(2)
    page.get_by_label("Words").fill("FRISIAN checkout")
    press(page, "Filter")
    expect(page.locator(".row")).to_have_text(["Translate the checkout into Dutch"])
    follow(page, "Translate the checkout")
    restore = page.get_by_role("region", name="What Holdover would have restored")
    expect(restore).to_contain_text("into Dutch")
    expect(restore).to_contain_text("dutch.po")
    expect(restore).not_to_contain_text(re.compile("frisian", re.IGNORECASE))
    page.visit("search?q=Dutch&type=handoff")
    follow(page, "See its session")
    expect(page.locator("h1")).to_contain_text("into Dutch")
    page.go_back()
    with page.expect_navigation():
        page.locator(".row").first.click()
    follow(page, "See its session")
    expect(page.locator("h1")).to_contain_text("into Dutch")


def test_a_compaction_is_plotted_and_has_its_own_summary_beside_its_own_restore(page):
    page.visit("sessions")
    follow(page, "Round the cart total")
    expect(page.locator(".figures")).to_contain_text("160k")
    expect(page.locator(".work").first).to_contain_text("2 tool calls")
    expect(page.locator(".injection", has_text="restore hook")).to_have_count(0)
    page.locator(".plot .mark circle").last.click()
    expect(page.locator(".timeline > li")).to_have_count(2)
    summaries = page.get_by_role("region", name="The host's summary")
    restores = page.get_by_role("region", name="What Holdover restored")
    expect(summaries).to_contain_text(["First summary", "Second summary"])
    expect(restores.last).to_contain_text("Now the refunds")
    expect(restores.first).not_to_contain_text("Now the refunds")
    assert summaries.first.bounding_box()["y"] == restores.first.bounding_box()["y"]
    restores.first.get_by_role("link").first.click()
    expect(page.locator("h1")).to_have_text("Prompt")


def test_search_filters_pages_and_leads_to_a_message_in_its_session(page):
    page.visit("search?q=warehouse")
    first = page.locator(".row").all_inner_texts()
    follow(page, "Next")
    second = page.locator(".row").all_inner_texts()
    assert len(first) == 20 == len(second) and not set(first) & set(second)
    page.get_by_label("Kind").select_option("Memories")
    press(page, "Search")
    expect(page.locator(".row")).to_have_text(["The warehouse closes at noon"])
    page.get_by_label("Since").fill("last spring")
    press(page, "Search")
    expect(page.get_by_role("alert")).to_contain_text("is not a date")
    page.visit("search?q=warehouse+shelf117")
    expect(page.locator(".rows > li").first.get_by_text("shelf117")).to_have_count(1)
    follow(page, "See it in its session")
    expect(page.locator(":target")).to_contain_text("shelf117")
    expect(page.locator(".pages")).to_contain_text("Page 2")


def test_opening_a_hit_does_not_change_the_ranking(page):
    page.visit("search?q=warehouse+stock")
    before = page.locator(".row").all_inner_texts()
    with page.expect_navigation():
        page.locator(".row").nth(5).click()
    page.visit("search?q=warehouse+stock")
    assert page.locator(".row").all_inner_texts() == before


def test_laws_skills_and_usage_show_what_the_hooks_did(shop, page):
    page.visit("laws")
    law = page.locator("li", has_text="Keep money in cents")
    expect(law.locator("dd").first).to_have_text("4")  # at two starts, and in two restores
    page.visit("skills")
    expect(page.locator("li", has_text="migrations").locator("dd").first).to_have_text("1")
    expect(page.locator("li", has_text="translations").locator("dd").nth(1)).to_have_text("1")
    follow(page, "Never used")
    expect(page.locator(".rows b")).to_have_text(["escaping", "migrations"])
    page.visit("usage")
    follow(page, "7 days")
    cost = shop.json("status", "--since", "7d")["cost"]
    expect(page.locator("main dd").first).to_have_text(f"{cost['total']['tokens']:,}")
    for name, part in (("by source", "total"), ("By event", "hooks"), ("By kind", "hooks")):
        cells = page.get_by_role("region", name=name).locator("td:last-child").all_inner_texts()
        *rows, total = (int(cell.replace(",", "")) for cell in cells)
        assert sum(rows) == total == cost[part]["tokens"] and min(rows) >= 0
    expect(page.get_by_role("row", name="Hard laws")).to_be_visible()
    expect(page.get_by_role("row", name="After compaction").last).to_contain_text(" ms")


def test_trying_a_prompt_shows_what_would_be_injected_and_why(page):
    page.visit("try")
    page.get_by_label("Prompt", exact=True).fill(project.REPORT)
    page.keyboard.press("Control+Enter")
    given = page.get_by_role("region", name="With this prompt")
    expect(given).to_contain_text(project.DECISION)
    expect(page.get_by_role("region", name="Why")).to_contain_text("with the prompt: ledger")
    expect(page.get_by_role("region", name="At the start")).to_contain_text("money in cents")
    assert "ledger" not in page.url
    page.get_by_label("Prompt", exact=True).fill("Write a schema migration.")
    press(page, "Try it")
    expect(given).to_contain_text("migrations")
    expect(page.get_by_role("region", name="Why")).to_contain_text("schema migration")
    page.go_back()
    expect(given).to_contain_text(project.DECISION)


def test_the_keyboard_alone_reaches_a_hit(page):
    page.visit("usage")
    page.keyboard.press("Tab")
    expect(page.get_by_text("Skip to the content")).to_be_in_viewport()
    with page.expect_navigation():
        page.keyboard.press("/")
    expect(page.get_by_label("Question")).to_be_focused()
    with page.expect_navigation():
        page.keyboard.type("closes at noon 1\n")
    for key in ("j", "j", "k", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".statement")).to_have_text("The warehouse closes at noon")


def test_stored_markup_is_text_on_every_page_and_no_page_overflows_a_phone(shop, page):
    memory = remember(shop, f"Never write {MARKUP} {'long' * 60}", context=MARKUP, tags=[MARKUP])
    page.visit("promotions")
    candidate = page.get_by_role("link", name="Never write").get_attribute("href").rpartition("/")
    page.set_viewport_size({"width": 360, "height": 700})
    for path in (
        *(
            "",
            "sessions",
            f"erase/{memory}",
            "sessions/marked",
            "sessions/marked?view=everything",
            "sessions/rounding",
        ),
        *("memories", f"memories/{memory}", f"entries/{stored(shop, memory).id[:7]}"),
        *("promotions", f"promotions/{candidate[2]}", "laws", "skills", f"search?q={MARKUP}"),
        *(f"try?prompt={MARKUP}", f"entries/{MARKUP}"),
    ):
        page.visit(path)
        expect(page.locator("main"), path).to_contain_text("<img src=x onerror=")
        faults = "[window.ran, document.querySelector('main img, main script'), overflow]"
        overflow = "Math.max(0, document.documentElement.scrollWidth - innerWidth)"
        assert page.evaluate(faults.replace("overflow", overflow)) == [None, None, 0], path
    page.set_viewport_size({"width": 1280, "height": 720})


def test_the_page_follows_the_system_into_the_dark(page):
    page.visit("")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 21, 22)")
    page.emulate_media(color_scheme="light")
    expect(page.locator("body")).to_have_css("background-color", "rgb(247, 247, 244)")


def test_a_browser_without_the_token_or_on_another_origin_is_refused(shop, page, tmp_path):
    memory = stored(shop, remember(shop, "Coupons never stack"))
    assert page.goto(f"{shop.served.origin}/memories").status == 403
    (tmp_path / "index.html").write_text(
        f'<form method="post" action="{shop.served.address}memories/{memory.id}">'
        f'<input name="version" value="{memory.version}">'
        '<button name="action" value="forget">Win</button></form>',
        encoding="utf-8",
    )
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as other:
        threading.Thread(target=other.serve_forever, args=(0.02,), daemon=True).start()
        page.goto(f"http://127.0.0.1:{other.server_port}/")
        press(page, "Win")
        other.shutdown()
    expect(page.locator("body")).to_contain_text("Another site may not use this page")
    assert stored(shop, memory.id).state == "live"


def test_a_lesson_is_called_one_in_search_and_a_phone_has_a_link_to_the_pitfalls(page):
    page.visit("search?q=Docker&type=memory")
    expect(page.locator(".rows .tag").first).to_have_text("Lesson")
    page.visit("")
    link = page.get_by_role("link", name="1 pitfall")
    expect(link).to_be_hidden()
    page.set_viewport_size({"width": 360, "height": 700})
    link.click()
    expect(page.get_by_role("region", name="Pitfalls")).to_be_in_viewport()
    page.set_viewport_size({"width": 1280, "height": 720})
