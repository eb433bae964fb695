"""Correcting, erasing and promoting in a real browser. Each test changes things of its own."""

import pytest
from playwright.sync_api import expect

from holdover.store.workspace import Workspace
from tests.handoff_work import todos
from tests.past import Past
from tests.web.clicks import follow, press, press_twice
from tests.web.project import remember, stored

pytestmark = pytest.mark.slow


def test_a_message_is_forgotten_listed_brought_back_and_erased(shop, page):
    with Workspace(shop.project, shop.data) as workspace:
        Past(workspace).user("Remember that the safe is behind the quokka")
    page.visit("memories")
    follow(page, "quokka")
    hidden = page.get_by_role("region", name="Hidden with it")
    expect(hidden).to_contain_text("Remember that the safe")
    expect(page.get_by_role("link", name="Erase…")).to_be_visible()
    follow(page, "", hidden)
    press(page, "Forget")
    expect(hidden).to_contain_text("Memory")
    assert "Nothing matches" in shop.served.fetch("search?q=quokka").text
    page.visit("memories?state=forgotten")
    follow(page, "Remember that the safe")
    press(page, "Bring back")
    assert "Nothing matches" not in shop.served.fetch("search?q=quokka").text

    follow(page, "Erase…")
    assert shop.served.fetch(page.url.removeprefix(shop.served.address), {"a": "b"}).status == 400
    follow(page, "Keep it")
    assert b"quokka" in shop.stored_bytes()
    follow(page, "Erase…")
    press_twice(page, "Erase for good")
    expect(page.get_by_role("status")).to_contain_text("Erased. Memories: 1.")
    assert b"quokka" not in shop.stored_bytes()


def test_a_memory_shows_the_message_that_it_came_from(page):
    page.visit("memories")
    follow(page, "nvoices are numbered")
    expect(page.locator("blockquote")).to_contain_text("Remember that invoices are numbered")
    expect(page.locator("main")).to_contain_text("The user said so")


def test_a_memory_from_a_step_without_text_leads_to_its_session(shop, page):
    session = shop.session()
    session.user("Plant the hedge")
    todos(session, Water="pending")
    session.end()
    page.visit("memories")
    follow(page, "Left open: Water")
    follow(page, "See it in its session")
    expect(page.get_by_role("heading", level=1)).to_have_text("Plant the hedge")


def test_a_memory_is_verified_edited_forgotten_and_each_is_undone(shop, page):
    shop.write("retry.py", "BUDGET = 7")
    old = remember(shop, "The retry budget in retry.py is 7", by="agent")
    shop.write("retry.py", "BUDGET = 7  # tries")
    page.visit(f"memories/{old}")
    expect(page.locator(".note")).to_contain_text("retry.py changed")
    press(page, "Verify")
    expect(page.locator("main")).not_to_contain_text("Possibly stale")
    assert (stored(shop, old).marker, stored(shop, old).by) == ("✓ VERIFIED", "agent")
    press(page, "Undo the last change")
    assert stored(shop, old).marker == "✗ UNCERTAIN"

    page.get_by_text("Edit", exact=True).click()
    page.get_by_label("Statement").fill("The retry budget is 9,\nwith password=hunter2hunter2")
    press(page, "Save")
    new = stored(shop, stored(shop, old).superseded_by)
    assert new.is_users_word and new.content.startswith("The retry budget is 9,\nwith")
    assert b"hunter2" not in shop.stored_bytes()
    expect(page.locator("del")).to_have_text("The retry budget in retry.py is 7")
    press(page, "Undo the correction")
    assert (stored(shop, old).state, stored(shop, new.id).state) == ("live", "forgotten")
    page.visit(f"memories/{new.id}")
    press(page, "Bring back")
    assert (stored(shop, old).state, stored(shop, new.id).state) == ("superseded", "live")
    press(page, "Undo the correction")

    press(page, "Forget")
    page.visit("memories?state=forgotten")
    follow(page, "retry.py is 7")
    press(page, "Bring back")
    expect(page.get_by_role("status")).to_have_text("Brought back.")
    assert stored(shop, old).state == "live"


def test_a_refused_edit_stays_in_its_form_and_new_tags_keep_the_author(shop, page):
    memory = remember(shop, "Thumbnails are cached for a day", by="agent")
    page.visit(f"memories/{memory}")
    page.get_by_text("Edit", exact=True).click()
    page.get_by_label("Context").fill("From the image service")
    page.get_by_label("Tags").fill(",".join(f"tag{n}" for n in range(21)))
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("limit of 20")
    page.get_by_label("Tags").fill("Images, cache")
    press(page, "Save")
    saved = stored(shop, memory)
    assert (saved.tags, saved.context) == (["images", "cache"], "From the image service")
    assert (saved.by, saved.state) == ("agent", "live")
    press(page, "Verify")
    press(page, "Undo the last change")
    assert stored(shop, memory).tags == ["images", "cache"]
    press(page, "Undo the last change")
    assert stored(shop, memory).tags == []
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)


def test_cleared_tags_stay_cleared_and_a_merge_is_undone(shop, page):
    other = remember(shop, "Receipts are kept for ten years")
    page.visit(f"memories/{remember(shop, 'Bills are shredded in May', tags=['paper'])}")
    page.get_by_text("Edit", exact=True).click()
    page.get_by_label("Statement").fill("Bills are shredded in June")
    page.get_by_label("Tags").fill("")
    press(page, "Save")
    expect(page.get_by_label("Tags")).to_have_value("")
    page.get_by_text("Edit", exact=True).click()
    page.get_by_label("Statement").fill("Receipts are kept for ten years")
    press(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("the two are now one")
    press(page, "Undo the merge")
    expect(page.locator(".statement")).to_have_text("Bills are shredded in June")
    assert stored(shop, page.url.rpartition("/")[2].partition("?")[0]).state == "live"
    assert stored(shop, other).state == "live"


def test_a_promotion_keeps_its_wording_and_strength_through_every_step(shop, page):
    words, shared = "Install with pnpm only.", shop.project / ".holdover/constitution.yaml"
    page.visit("promotions")
    follow(page, "pnpm")
    expect(page.locator("blockquote")).to_have_count(3)
    page.get_by_label("Wording").fill(words)
    page.get_by_label("Make it a hard law").check()
    page.get_by_label("In the repository").check()
    expect(page.locator(".panel h2")).to_have_text(".holdover/constitution.yaml")
    expect(page.locator(".added")).to_contain_text([words, "strength: hard"])
    page.get_by_label("In AGENTS.md").check()
    press(page, "Accept")
    expect(page.get_by_role("alert")).to_contain_text("Nothing enforces")
    page.get_by_label("Just for me").check()
    press_twice(page, "Accept")
    expect(page.get_by_role("status")).to_contain_text("Promoted")

    page.visit("promotions?view=decided")
    row = page.locator("li", has_text=words)
    expect(row).to_contain_text("Just for me")
    follow(page, "Share…", row)
    press(page, "Share")
    assert not list(shop.data.glob("constitutions/*"))
    as_shared = shared.read_text(encoding="utf-8")
    assert words in as_shared and "Always use" not in as_shared
    page.visit("promotions?view=decided")
    press(page, "Undo", row)
    assert "pnpm" not in shop.served.fetch("laws").text
    press(page, "Accept after all", row)
    assert shared.read_text(encoding="utf-8") == as_shared
    page.visit("laws")
    expect(row).to_contain_text("Hard law")


def test_a_candidate_is_shared_as_its_diff_showed_and_another_is_rejected(shop, page):
    remember(shop, "Never store prices as floats")
    remember(shop, "Always write dates in ISO form")
    page.visit("promotions")
    follow(page, "prices as floats")
    page.get_by_label("Make it a hard law").check()
    page.get_by_label("In AGENTS.md").check()
    press(page, "Reject")
    expect(page.get_by_role("link", name="ISO form")).to_be_visible()
    expect(page.get_by_role("link", name="prices as floats")).to_have_count(0)
    follow(page, "ISO form")
    page.get_by_label("In the repository").check()
    expect(page.locator(".panel h2")).to_have_text(".holdover/constitution.yaml")
    added = [line[1:] for line in page.locator(".added").all_text_contents()]
    press(page, "Accept")
    written = (shop.project / ".holdover/constitution.yaml").read_text(encoding="utf-8")
    assert "ISO form" in written and added and set(added) <= set(written.splitlines())


def test_the_diff_follows_the_form_after_going_back_and_says_if_a_law_blocks_nothing(shop, page):
    remember(shop, "Always weigh parcels in grams")
    page.visit("promotions")
    follow(page, "parcels in grams")
    change = page.locator("#change")
    page.get_by_label("Make it a hard law").check()
    expect(change).to_contain_text("will not block any tool call")
    page.get_by_label("Wording").fill("Never run `scale --ounces`.")
    expect(change).to_contain_text("forbid_run")
    expect(change).not_to_contain_text("will not block")
    follow(page, "Usage")
    page.go_back()
    expect(page.get_by_label("Wording")).to_have_value("Never run `scale --ounces`.")
    expect(change).to_contain_text("forbid_run")


def test_what_is_forgotten_and_then_erased_is_not_listed_or_offered_for_erasing(shop, page):
    with Workspace(shop.project, shop.data) as workspace:
        Past(workspace).user("The wombat sleeps in the loading bay")
    page.visit("memories?state=forgotten")
    before = page.locator(".rows > li").count()
    page.visit("search?q=wombat")
    follow(page, "wombat")
    press(page, "Forget")
    follow(page, "Erase…")
    press(page, "Erase for good")
    page.go_back()
    expect(page.locator("main")).to_contain_text("Its text was erased.")
    page.visit("memories?state=forgotten")
    expect(page.locator(".rows > li")).to_have_count(before)


def test_a_session_is_erased_from_its_own_page(shop, page):
    shop.session("numbat").prompt("Feed the numbat at dawn")
    page.visit("sessions/numbat")
    follow(page, "Erase this session…")
    expect(page.locator("blockquote")).to_have_text("Feed the numbat at dawn")
    follow(page, "Keep it")
    follow(page, "Erase this session…")
    press(page, "Erase for good")
    expect(page.get_by_role("status")).to_contain_text("Erased.")
    assert b"at dawn" not in shop.stored_bytes()
    assert "sessions/numbat" not in shop.served.fetch("sessions").text


def test_only_a_pair_of_backticks_makes_code(shop, page):
    page.visit(f"memories/{remember(shop, 'Run `make labels` first; a lone ` stays')}")
    expect(page.locator(".statement code")).to_have_text(["make labels"])
    expect(page.locator(".statement")).to_contain_text("a lone ` stays")
