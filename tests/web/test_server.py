"""The server as a process, and what it refuses."""

import re
import socket
import time

import pytest

from tests.page import serving
from tests.sandbox import Sandbox
from tests.web.project import remember, stored

PAGES = {
    "": "holdover learn",
    "sessions": "holdover install",
    "search?q=anything": "holdover index",
    "memories": "holdover remember",
    "promotions?view=decided": "Open a candidate",
    "laws": "holdover constitution init",
    "skills": "SKILL.md",
    "try?prompt=hello": "Nothing would be added",
    "usage": "holdover install",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The user's own page, with a stand-in for their browser that notes its argument."""
    sandbox = Sandbox(tmp_path_factory.mktemp("server"))
    sandbox.make_repository(sandbox.project)
    browser = sandbox.write(sandbox.root / "browser", '#!/bin/sh\necho "$1" > "$0.url"\n')
    browser.chmod(0o755)
    with serving(sandbox, "--yes", env={"BROWSER": str(browser)}) as sandbox.served:
        yield sandbox


def forgetting(site, content):
    memory = stored(site, remember(site, content))
    return memory.id, {"action": "forget", "version": memory.version}


def test_every_empty_page_says_what_to_do_and_a_script_gets_it_read_only(sandbox):
    with serving(sandbox) as served:
        for path, advice in PAGES.items():
            answer = served.fetch(path)
            assert answer.status == 200 and advice in answer.text, path
            assert "read-only" in answer.text
    assert not (sandbox.data / "projects").exists()


def test_a_page_that_an_agent_started_changes_nothing_even_with_yes(sandbox):
    memory, form = forgetting(sandbox, "Never deploy on a Friday")
    with serving(sandbox, "--yes", env={"CLAUDECODE": "1"}) as served:
        shown = served.fetch(f"memories/{memory}").text
        assert "Friday" in shown and "<form" not in shown
        for path in (
            f"memories/{memory}",
            f"entries/{memory}",
            f"erase/{memory}",
            "promotions/abc",
            "lessons/abc",
        ):
            assert served.fetch(path, form).status == 403
        assert served.fetch("try", {"prompt": "deploy"}).status == 200
    assert stored(sandbox, memory).state == "live"


@pytest.mark.parametrize("path", ["/", "/memories", "/static/keys.js", "/wrong/", "/%C3%A9/", "//"])
def test_an_address_without_the_token_is_refused(site, path):
    answer = site.served.fetch(path)
    assert answer.status == 403 and site.served.base not in answer.text + str(answer.headers)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.com"},
        {"Host": "example.com", "Origin": "http://example.com"},
        {"Host": "localhost.example.com", "Origin": "http://localhost.example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Origin": None},
        {"Sec_Fetch_Site": "same-site"},
    ],
)
def test_a_change_from_another_host_or_origin_is_refused_despite_the_token(site, headers):
    memory, form = forgetting(site, "Gift cards never expire")
    assert site.served.fetch(f"memories/{memory}", form, **headers).status == 403
    assert stored(site, memory).state == "live"


def test_a_form_is_good_for_the_version_that_it_showed(site):
    memory, form = forgetting(site, "Parcels ship on Mondays")
    assert site.served.fetch(f"memories/{memory}", form).status == 303
    again = site.served.fetch(f"memories/{memory}", form | {"action": "undo"})
    assert again.status == 400 and "changed after the page was opened" in again.text
    assert stored(site, memory).state == "forgotten"


def test_the_form_of_a_shared_memory_says_that_the_team_gets_the_edit(site):
    memory = remember(site, "Refunds take a week")
    assert "the team gets" not in site.served.fetch(f"memories/{memory}").text
    site.run("sync", "share", memory, "--yes")
    assert "the team gets" in site.served.fetch(f"memories/{memory}").text


def test_a_tried_prompt_names_a_memory_that_the_start_has_given_already(site):
    remember(site, "I prefer tabs in every Makefile")
    text = site.served.fetch("try", {"prompt": "Mend the Makefile"}).text
    assert "I prefer tabs" in text.partition("Given at the start")[2].partition("</li>")[0]


def test_looking_at_a_memory_does_not_count_as_using_it(site):
    memory = remember(site, "Labels are printed in the basement", by="agent")
    location = site.served.fetch(f"entries/{memory[:7]}").headers["Location"]
    assert "basement" in site.served.fetch(location).text
    assert not stored(site, memory).used


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("?page=0", 400, "numbered from 1"),
        ("?page=" + "9" * 30, 400, "numbered from 1"),
        ("memories?state=%27--", 400, "Unknown state"),
        ("search?type=nonsense", 400, "Unknown type"),
        ("search?q=%22%00%ff%28", 200, "Nothing matches"),
        ("sessions/%00", 404, "no such session"),
        ("entries/zzzzzzz", 404, "Nothing has the id"),
        ("static/../server.py", 404, "Not Found"),
        ("memories?self=1&page=2", 200, "first page"),
        ("sessions?since=never", 400, "is not a date"),
        ("usage?since=never", 400, "Unknown since"),
        ("promotions/zzzzzzz", 404, "No candidate"),
        ("elsewhere", 404, "no such page"),
    ],
)
def test_a_bad_address_is_told_its_fault_under_the_strict_policy(site, path, status, cause):
    answer = site.served.fetch(path)
    assert answer.status == status and cause in answer.text
    policy = answer.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy


def test_the_browser_is_started_with_an_address_that_works_once(site):
    noted, give_up = site.root / "browser.url", time.monotonic() + 20
    while not (noted.exists() and noted.stat().st_size) and time.monotonic() < give_up:
        time.sleep(0.02)
    ticket = noted.read_text(encoding="utf-8").strip().removeprefix(site.served.origin)
    assert site.served.base.strip("/") not in ticket
    assert site.served.fetch(ticket).headers["Location"] == site.served.base
    assert site.served.fetch(ticket).status == 403
    assert site.served.base.strip("/").encode() not in site.stored_bytes()


def test_it_listens_on_one_loopback_address_and_names_a_port_that_is_taken(site):
    # Had the page taken every address, this would be refused.
    socket.create_server(("127.0.0.2", site.served.port)).close()
    done = site.run("ui", "--port", site.served.port, check=False)
    assert done.returncode == 1 and f"Port {site.served.port} is in use" in done.stderr


def test_a_long_session_works_out_only_the_past_restore_that_is_asked_for(site):
    session = site.session("long")
    session.user("Count the stock")
    for window in range(30):
        for _ in range(3):
            session.shell(f"count {window}")
        session.record("system", subtype="compact_boundary", compactMetadata={"trigger": "auto"})
    site.run("index")
    links = re.findall(
        r'/(sessions/long\?at=\w+)#\w+">Work', site.served.fetch("sessions/long").text
    )
    assert len(links) == 30
    assert site.served.fetch(links[-1]).text.count("The agent was not given this") == 1
