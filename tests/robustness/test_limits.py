"""Limits, just above and far above, in processes that are killed if they take too much."""

import os
import sys

import pytest

from holdover.constitution.load import private_path
from holdover.journal.redaction import LONGEST_KEPT, redact_bounded
from holdover.store import logs
from tests.robustness.documents import LAW
from tests.robustness.hooks import LONGEST_CONTEXT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")

CAPPED = ["sh", "-c", 'ulimit -t 20 && ulimit -v 600000 && exec "$@"', "-"]  # seconds, and KB
HOLDOVER = [*CAPPED, sys.executable, "-m", "holdover"]
MEGABYTE = 1 << 20
BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(45))


@pytest.fixture
def session(sandbox):
    session = sandbox.session(faulty=True)
    session.command[:0] = CAPPED
    session.prompt("Paint the shed.")
    return session


def assert_goes_on(session):
    """What came before is still there, and what comes after is taken in."""
    session.user("Mend the gate.")
    session.shell("git commit -m Mend", "[main 1a2b3c4] Mend")
    restored = session.compact().context
    for words in ("Paint the shed.", "Mend the gate.", "1a2b3c4"):
        assert words in restored, session.sandbox.log()
    assert len(restored.encode()) <= LONGEST_CONTEXT


@pytest.mark.parametrize(
    ("unit", "send"),
    [
        (
            "token=sk- -----BEGIN PRIVATE KEY-----!",
            lambda session, text: session.prompt(text),
        ),
        ("a", lambda session, text: session.stop(text)),
        ("git push; ", lambda session, text: session.shell(text)),
        ("-----BEGIN PRIVATE KEY-----!", lambda session, text: session.shell("pytest", text)),
    ],
    ids=["prompt", "answer", "command", "output"],
)
def test_a_text_just_under_32_mb_holds_up_nothing(sandbox, session, unit, send):
    send(session, unit * (31_990_000 // len(unit)))
    assert_goes_on(session)
    assert "\terror\t" not in sandbox.log()


def test_a_text_too_long_to_keep_says_so_and_no_cut_bares_a_secret():
    assert redact_bounded(whole := "a" * LONGEST_KEPT) == whole
    key = "-----BEGIN PRIVATE KEY-----\n" + "zebra\n" * 500 + "-----END PRIVATE KEY-----"
    filler = "." * (LONGEST_KEPT // 2 - len(key) // 2)
    kept = redact_bounded(f"First{filler}{key}{'.' * 999}{key}{filler}last")
    assert kept.startswith("First") and kept.endswith("last")
    assert "limit of 400,000" in kept and "zebra" not in kept
    assert redact_bounded(kept) == kept


def test_a_payload_larger_than_the_memory_is_skipped(sandbox, session):
    flood = ["sh", "-c", 'head -c 700000000 /dev/zero | "$@"', "-", *session.command]
    assert "holdover doctor" in sandbox.execute(flood).stdout
    assert_goes_on(session)


def test_a_line_ten_times_the_limit_is_skipped(sandbox, session):
    os.truncate(session.transcript, 320_000_000)
    with session.transcript.open("ab") as file:
        file.write(b"\n")
    assert_goes_on(session)
    sandbox.execute([*HOLDOVER, "restore"])
    assert "over 32 MB" in sandbox.log()


def test_files_past_a_limit_are_refused_by_it_and_lift_no_law(sandbox, workspace, session):
    limits = {
        "skills/above/SKILL.md": (MEGABYTE + 1, "1 MB"),
        "skills/far/SKILL.md": (5_000 * MEGABYTE, "1 MB"),
        "handoffs/far.yaml": (5_000 * MEGABYTE, "1 MB"),
        "handoffs/above.yaml": ("notes: " + "[" * 51 + "]" * 51, "50 levels"),
        "handoffs/bomb.yaml": (BOMB, "alias"),
        "skill-rules.json": ('{"skills": ' + "[" * 500_000, "50 levels"),
        "constitution.yaml": ("laws: " + "[" * 500_000, "50 levels"),
        "config.toml": (5_000 * MEGABYTE, ""),
    }
    for name, (content, _) in limits.items():
        path = sandbox.write(f".holdover/{name}", content if isinstance(content, str) else "")
        os.truncate(path, len(content) if isinstance(content, str) else content)
    sandbox.write(private_path(workspace), LAW)
    named = {f".holdover/{name}": limit for name, (_, limit) in limits.items() if limit}
    checked = sandbox.execute([*HOLDOVER, "check", *named], check=False)
    assert checked.returncode == 1
    for name, limit in named.items():
        assert any(name in line and limit in line for line in checked.stdout.splitlines()), name
    session.start()
    assert "Never shout." in session.gate("Bash", command="shout").denial
    assert "config.toml cannot be read: it is over the limit of 1 MB" in sandbox.log()
    assert_goes_on(session)


def test_a_memory_far_past_its_limits_is_refused_by_them(sandbox):
    program = """
from holdover import Holdover, HoldoverError
huge, tags = "sk-" * 20_000_000, [f"t{n}" for n in range(10_000)]
for text, more in (huge, {}), ("A", {"context": huge}), ("A", {"tags": tags}):
    try:
        Holdover().remember(text, **more)
    except HoldoverError as error:
        print(error)
"""
    content, context, tags = sandbox.execute(
        [*CAPPED, sys.executable, "-c", program]
    ).stdout.splitlines()
    assert "10,000" in content and "10,000" in context and "20" in tags


@pytest.mark.parametrize("size", [10_000_000, 5_000 * MEGABYTE])
def test_a_log_is_rotated_at_10_mb_and_its_last_entry_kept(sandbox, size):
    path = sandbox.write(logs.log_path(sandbox.data), "")
    os.truncate(path, size)
    for payload in ("", "[]"):
        sandbox.execute([*HOLDOVER, "hook", "--host", "claude-code"], stdin=payload)
    assert "not a JSON object" in sandbox.log() and path.stat().st_size < 1_000
    with open(f"{path}.1", "rb") as rotated:
        rotated.seek(size)
        assert b"the payload is empty" in rotated.read()


def test_a_hook_that_is_kept_waiting_gives_up_and_loses_no_words(sandbox, workspace, session):
    stuck = sandbox.write(f"{workspace.project_folder}/spool/0.json", "")
    stuck.unlink()
    os.mkfifo(stuck)  # opening it never returns
    session.hook("UserPromptSubmit", prompt="Sweep the yard.")
    assert "The prompt hook stopped early: it ran out of time" in sandbox.log()
    assert "Paint the shed." in session.start("compact").context
    stuck.unlink()
    assert "Sweep the yard." in session.start("compact").context
