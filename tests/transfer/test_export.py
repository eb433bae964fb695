import json

import pytest

from holdover import Holdover, HoldoverError
from holdover.handoffs.model import store
from holdover.journal import pauses
from holdover.lessons.messages import mark_studied
from holdover.maintenance.purge import purge
from holdover.store.database import DERIVED
from holdover.store.workspace import Workspace
from holdover.transfer import tables
from holdover.transfer.export import archive_lines, markdown_lines, write_export
from holdover.transfer.import_ import import_path

RULE = "Fix the login form. Never push without asking me."
HANDOFF = {"task_summary": "Move the ledger", "current_state": "testing", "outcome": "UNKNOWN"}
# Numbers that each database gives out by itself, and what is rebuilt.
LOCAL = {"seq", "thread", "event", "derived"}


def say(*texts):
    roles = ("user", "assistant") * len(texts)
    return [{"role": role, "content": text} for role, text in zip(roles, texts, strict=False)]


@pytest.fixture
def memory(sandbox):
    with Holdover() as memory:
        yield memory


@pytest.fixture
def other(sandbox):
    """The same project in another home."""
    with Workspace(sandbox.project, sandbox.root / "other") as other:
        yield other


def exported(workspace, path):
    path.write_text("".join(archive_lines(workspace)), encoding="utf-8")
    return path


def recalled(workspace, question):
    with Holdover(workspace.root, workspace.home) as memory:
        return [hit.text for hit in memory.recall(question)]


def contents(workspace):
    """Every exported table, read without the exporter."""
    found = {}
    for scope, db in enumerate(workspace.databases()):
        for table in tables.EXPORTED:
            rows = [dict(row) for row in db.execute(f"SELECT * FROM {table}")]
            rows = [
                row for row in rows if row.get("name") != "derived" and row.get("saved") != "{}"
            ]
            local = LOCAL | ({"id"} if table == "threads" else set())
            found[scope, table] = sorted(repr({n: r[n] for n in r if n not in local}) for r in rows)
    return found


def fill(workspace, memory):
    call = {"id": "1", "function": {"name": "bash", "arguments": '{"command": "pytest"}'}}
    work = [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": "3 passed ✓"},
    ]
    memory.guard("one", [*say(RULE, "Done.", "Remember that the zebra cache is in Redis."), *work])
    memory.guard("one", say("Go on."))
    memory.record(
        "two", say("The okapi password policy is strict, as agreed.", "The giraffe is noted.")
    )
    old = memory.remember("The retry budget is 5", tags=["billing"])
    memory.remember("The retry budget is 7 for 用户", supersedes=old.id)
    memory.remember("I prefer tabs", scope="user")
    mark_studied(workspace.db, ["an event"])
    memory.forget(memory.remember("Deploys go out on Mondays").id)
    memory.forget(memory.recall("giraffe")[0].id)
    purge(workspace, memory.show(memory.remember("The walrus contract ends in May").id))
    purge(workspace, memory.show(memory.recall("okapi")[0].id))
    store(workspace.db, "0123456789abc", saved=HANDOFF, saved_at=5.0, at=5.0, root=workspace.root)
    workspace.db.execute("INSERT INTO skill_standing VALUES ('deploy', 0.9, 'compact')")
    workspace.db.execute("INSERT INTO skill_events VALUES (1, 0, 'deploy', 'loaded', 7.0)")
    workspace.db.execute("INSERT INTO thread_marks VALUES (1, 'reminded', 'yes')")
    workspace.db.executescript(
        "INSERT INTO utilities VALUES ('kind:zoo', 3, 2.5, 1.5, 0.2, 0);"
        "INSERT OR IGNORE INTO restore_shifts VALUES ('files', -1.5);"
        "INSERT INTO promotions"
        " VALUES ('p1', 'rejected', 'law', 'user', 9.0, 1, 0, '', '{}', 'No zebras.', 1);"
        "INSERT INTO promotion_sources VALUES ('p1', 'e1', 'h1', 0);"
        "INSERT INTO command_failures SELECT id, 'p2', 'one', at, 'pytest', 'gone', '', '', ''"
        " FROM events WHERE kind = 'call' AND NOT copy;"
        "UPDATE threads SET ended = updated"
    )
    memory.index()
    pauses.pause(workspace.home, pauses.EVERYWHERE)
    pauses.unpause(workspace.home, pauses.EVERYWHERE)


def test_every_table_is_exported_or_declared_derived(workspace):
    names = workspace.db.execute(
        "SELECT name FROM pragma_table_list WHERE type IN ('table', 'virtual')"
        " AND name NOT LIKE 'sqlite_%'"
    )
    assert {row[0] for row in names} - {*tables.EXPORTED, *tables.UNEXPORTED, *DERIVED} == set()


def test_export_then_import_loses_nothing_and_a_second_import_adds_nothing(
    sandbox, workspace, memory, other
):
    fill(workspace, memory)
    path = exported(workspace, sandbox.root / "a.jsonl")
    assert not import_path(other, path).skipped
    assert contents(other) == contents(workspace)
    assert [table for table in tables.EXPORTED if not contents(other)[0, table]] == []
    assert exported(other, sandbox.root / "b.jsonl").read_bytes() == path.read_bytes()
    for target in (other, workspace):
        report = import_path(target, path)
        assert (report.imported, report.skipped) == ({}, {})
    with Holdover(home=other.home) as there:
        there.index()
    for question in (
        "retry budget",
        "tabs",
        "zebra",
        "ledger",
        "Mondays",
        "giraffe",
        "walrus",
        "okapi",
    ):
        assert recalled(other, question) == recalled(workspace, question)
    assert recalled(other, "retry budget") == ["The retry budget is 7 for 用户"]
    with Holdover(home=other.home) as there:
        request = there.guard("one", say("Go on.", "Fine.", "Next."))
    assert "Never push without asking me" in request[0]["content"]


def test_a_hosts_session_is_restored_alike_on_the_other_side(sandbox):
    session = sandbox.session()
    session.prompt(RULE)
    session.edit("login.py")
    session.stop()
    there = {"HOLDOVER_HOME": str(sandbox.root / "other")}
    sandbox.run("export", "all.jsonl")
    session.transcript.unlink()
    assert (
        "Imported from holdover: sessions 1" in sandbox.run("import", "all.jsonl", env=there).stdout
    )
    assert RULE in (restored := sandbox.run("restore", env=there).stdout)
    assert "login.py" in restored


def test_an_old_export_brings_back_nothing_that_was_removed_since(sandbox, workspace, memory):
    memory.record("one", say("The okapi password policy is strict.", "The giraffe is noted."))
    memory.record("two", say("The lemur rollout is late."))
    kept = [
        memory.remember(text) for text in ("The walrus deal ends in May", "Ibis builds at night")
    ]
    path = exported(workspace, sandbox.root / "old.jsonl")
    purge(workspace, memory.show(kept[0].id))
    purge(workspace, memory.show(memory.recall("okapi")[0].id))
    purge(workspace, memory.show("two"))
    memory.forget(kept[1].id)
    memory.forget(memory.recall("giraffe")[0].id)
    report = import_path(workspace, path)
    assert not report.imported
    assert sum(map(len, report.skipped.values())) == 5
    assert recalled(workspace, "okapi giraffe lemur walrus ibis") == []
    assert not any(word in sandbox.stored_bytes() for word in (b"okapi", b"lemur", b"walrus"))


def test_the_same_words_under_another_id_stay_forgotten(sandbox, workspace, memory, other):
    memory.remember("Deploys go out on Mondays")
    with Holdover(home=other.home) as there:
        there.forget(there.remember("Deploys go out on Mondays").id)
    import_path(other, exported(workspace, sandbox.root / "a.jsonl"))
    assert recalled(other, "Mondays") == []


def test_a_later_export_carries_corrections_and_removals_but_erases_nothing(
    sandbox, workspace, memory, other
):
    old, doomed = map(memory.remember, ("The retry budget is 5", "The walrus deal ends in May"))
    memory.record("one", say(RULE))
    import_path(other, exported(workspace, sandbox.root / "a.jsonl"))
    memory.remember("The retry budget is 7", supersedes=old.id)
    memory.record("one", say(RULE, "The giraffe is noted."))
    purge(workspace, memory.show(doomed.id))
    report = import_path(other, exported(workspace, sandbox.root / "b.jsonl"))
    assert recalled(other, "retry budget") == ["The retry budget is 7"]
    assert recalled(other, "giraffe")[0] == "The giraffe is noted."
    assert recalled(other, "walrus") == []
    assert "only forgotten here" in next(iter(report.skipped))


def changed(lines, number, **fields):
    return [*lines[:number], json.dumps(json.loads(lines[number]) | fields), *lines[number + 1 :]]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda lines: changed(lines, 0, version=2), "newer Holdover .* upgrade"),
        (lambda lines: changed(lines, 0, schema=999), "newer Holdover .* upgrade"),
        (lambda lines: ["# A backup", *lines], ":1: it is no header"),
        (lambda lines: lines[:-1], "cut short"),
        (lambda lines: lines[:-2] + lines[-1:], "lines are missing"),
        (lambda lines: [*lines[:-1], lines[-1][:9]], "damaged"),
        (lambda lines: changed(lines, 2, fields={"id": "x"}), ":3: the record is damaged"),
        (lambda lines: changed(lines, 1, type="skill_standing", fields={"a) --": 1}), "no field"),
    ],
)
def test_a_damaged_or_newer_export_is_refused_whole(
    sandbox, workspace, memory, other, damage, message
):
    memory.record("one", say(RULE))
    memory.remember("The retry budget is 7")
    path = exported(workspace, sandbox.root / "a.jsonl")
    sandbox.write(path, "\n".join(damage(path.read_text(encoding="utf-8").splitlines())))
    with pytest.raises(HoldoverError, match=message):
        import_path(other, path)
    assert not any(contents(other).values())


def test_an_export_that_was_saved_as_latin_1_is_refused_by_name(sandbox, workspace, memory, other):
    memory.remember("The retry budget is 7")
    memory.remember("We meet in the cafe")
    path = exported(workspace, sandbox.root / "a.jsonl")
    path.write_bytes(path.read_bytes().replace(b"the cafe", b"the caf\xe9"))
    with pytest.raises(HoldoverError, match=r"a\.jsonl:3: it is not UTF-8"):
        import_path(other, path)
    assert not any(contents(other).values())


def test_an_export_that_was_saved_again_or_edited_is_read_and_redacted(
    sandbox, workspace, memory, other
):
    memory.remember("The staging key is KEY")
    text = "".join(archive_lines(workspace)).replace("KEY", "ghp_" + "a1B2" * 9)
    import_path(other, sandbox.write("a.txt", "\ufeff" + text.replace("\n", "\r\n\r\n")))
    [found] = recalled(other, "staging key")
    assert "ghp_" not in found


def test_an_agent_cannot_import_words_as_the_users(sandbox, workspace, other, monkeypatch):
    path = exported(workspace, sandbox.root / "a.jsonl")
    monkeypatch.setenv("CLAUDECODE", "1")
    with pytest.raises(HoldoverError, match="only they can import"):
        import_path(other, path)


def test_markdown_shows_the_memories_in_force_as_plain_text(sandbox, memory):
    from markdown_it import MarkdownIt

    memory.remember("Use <b>snake_case</b>\n# not a heading ![x](y)", type="USER_PREFERENCE")
    memory.forget(memory.remember("Deploys go out on Mondays").id)
    sandbox.run("export", "memories.md")
    page = MarkdownIt().render((sandbox.project / "memories.md").read_text(encoding="utf-8"))
    assert "<h2>User preference</h2>" in page
    assert "Use &lt;b&gt;snake_case&lt;/b&gt;<br />\n# not a heading ![x](y)" in page
    assert "Mondays" not in page


@pytest.mark.parametrize("lines", [archive_lines, markdown_lines])
@pytest.mark.parametrize("other", ["SQLite format 3\0", "# Memory\n", '{"type": "entity"}'])
def test_an_export_replaces_an_export_and_no_other_file(sandbox, workspace, lines, other):
    for _ in range(2):
        write_export(sandbox.project / "backup", lines(workspace))
    theirs = sandbox.write("theirs", other)

    with pytest.raises(HoldoverError, match="is no export"):
        write_export(theirs, lines(workspace))
    assert theirs.read_text(encoding="utf-8") == other


@pytest.mark.parametrize(
    "command", [("export", "--format", "markdown"), ("recall", "--json", "red")]
)
def test_no_control_character_reaches_the_terminal(sandbox, command):
    sandbox.run("remember", "The banner is \x1b]0;title\x07\x9b2J red")
    printed = sandbox.run(*command).stdout
    assert "banner" in printed
    assert not set(printed) & set("\x1b\x07\x9b")


def test_a_paused_session_stays_paused_until_it_is_unpaused_but_no_home_is_switched_off(
    sandbox, workspace, memory, other
):
    memory.record("private", say("Paint the shed"))
    scope, path = pauses.session_scope("private"), sandbox.root / "export.jsonl"
    for one in (scope, pauses.EVERYWHERE):
        pauses.pause(workspace.home, one)
    path.write_text("".join(archive_lines(workspace)), encoding="utf-8")
    import_path(other, path)
    assert not pauses.is_paused(other.home, pauses.EVERYWHERE)
    assert pauses.unpause(other.home, scope)
    import_path(other, path)
    assert not pauses.is_paused(other.home, scope)
