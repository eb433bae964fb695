from concurrent.futures import ThreadPoolExecutor

import pytest

from holdover.feedback.trials import close_trials
from holdover.feedback.usage_detection import HORIZON
from holdover.feedback.utility import GRACE, REST, learn
from holdover.hook.respond import Response, open_context
from holdover.hosts.registry import load_host
from holdover.journal.injections import record_injection
from holdover.memory.model import AGENT, USER
from holdover.memory.remember import remember
from holdover.memory.table import find_memory

ITEM = "abc1234000000"
LINE = "- [abc1234] 2026-01-05 ✓ VERIFIED agent: Invoices are rounded half-even in money_round"
FACTS = {
    "ledger_rollup": "Totals come from ledger_rollup.",
    "quota_guard": "Uploads pass through quota_guard.",
    "mail_outbox": "Letters wait in mail_outbox.",
    "geo_lookup": "Addresses are resolved by geo_lookup.",
}
SKILL = "---\nname: {0}\ndescription: Use when asked to {0} the widgets\n---\nRun `{0}_widgets`.\n"


@pytest.fixture
def hook(sandbox, monkeypatch):
    """Answers a session's hooks in this process, which makes a hundred of them quick."""
    monkeypatch.setattr("holdover.hook.alarm.set_alarm", lambda seconds: None)
    host = load_host("claude-code")

    def answer(session, event, **fields):
        payload = {"session_id": session.id, "transcript_path": str(session.transcript)}
        payload |= {"cwd": str(session.folder), "hook_event_name": event, **fields}
        ctx = open_context(host, host.parse(payload, session.env))
        ctx.extend(30)
        with ctx.workspace:
            reply = Response(ctx).compose()
        assert "\terror\t" not in sandbox.log(), sandbox.log()
        return reply.context

    return answer


def inject(session, event_type="prompt", kind="memories"):
    record_injection(session.thread, event_type, LINE, 20, [(ITEM, kind, 20)], {ITEM: LINE})
    return session


def sign(workspace, session):
    session.end()
    close_trials(workspace, 10)
    return workspace.db.execute("SELECT sign FROM trials WHERE NOT open").fetchone()[0]


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        (lambda s: s.shell("holdover show abc1234"), "fetched"),
        (lambda s: s.shell("holdover forget abc1234"), ""),
        (lambda s: s.shell("rg money_round src"), "taken up"),
        (lambda s: s.agent("I kept the invoice rounding half-even."), "taken up"),
        (lambda s: s.agent("Verified: the agent is done, and so is the invoice."), ""),
        (lambda s: s.shell("ls", output="money_round.py").shell("cat money_round.py"), ""),
        (lambda s: s.user("See money_round").agent("Reading money_round."), ""),
    ],
)
def test_use_is_what_the_agent_had_from_the_item_alone(workspace, past, response, expected):
    assert sign(workspace, response(inject(past().user("Fix the totals")))) == expected


def test_terms_that_were_there_before_show_no_use(workspace, past):
    session = inject(past().user("Fix the rounded invoices in money_round"))
    assert sign(workspace, session.agent("Invoices are rounded in money_round.")) == ""


def test_a_compaction_judges_only_what_is_past_the_horizon(sandbox, workspace, hook):
    def is_open():
        return workspace.db.execute("SELECT open FROM trials").fetchone()[0]

    remember(workspace, FACTS["geo_lookup"], AGENT)
    session = sandbox.session()
    hook(session, "SessionStart", source="startup")
    session.shell("ls")
    hook(session, "PreCompact")
    assert is_open()
    for _ in range(HORIZON):
        session.shell("ls")
    hook(session, "PreCompact")
    assert not is_open()


def test_a_session_that_never_ends_is_judged_once_others_have_overtaken_it(workspace, past):
    inject(past()).agent("Done.")
    past()
    assert close_trials(workspace, 10) == 0
    past()
    assert close_trials(workspace, 10) == 1


def test_useful_items_rise_useless_ones_rest_and_a_swap_is_learned(sandbox, workspace, hook):
    def live(useful):
        session = sandbox.session()
        given = hook(session, "SessionStart", source="startup")
        session.user("Carry on with the work")
        for name in useful:
            session.shell(f"rg {name}" if name in given else "ls")
        hook(session, "SessionEnd", reason="other")
        return {name for name in FACTS if name in given}

    ids = {name: remember(workspace, text, AGENT).memory.id for name, text in FACTS.items()}
    first, second = set(list(FACTS)[:2]), set(list(FACTS)[2:])
    for useful, useless in ((first, second), (second, first)):
        given = [live(useful) for _ in range(20)][-12:]
        assert all(useful <= names for names in given)
        assert sum(bool(useless & names) for names in given) <= 12 / REST
        utility = {name: find_memory(workspace, ids[name]).utility for name in FACTS}
        assert min(map(utility.get, useful)) > 0.5 > 0 >= max(map(utility.get, useless))


def test_a_match_that_keeps_going_unused_rests_and_utility_makes_none(sandbox, workspace, hook):
    def is_recalled(prompt):
        return "ledger" in hook(sandbox.session(), "UserPromptSubmit", prompt=prompt)

    text = "Quarterly invoice totals must come from ledger_rollup, never from raw payments."
    memory = remember(workspace, text, AGENT).memory
    question = "Where do the quarterly invoice totals come from, ledger_rollup or raw payments?"
    for _ in range(GRACE):
        assert is_recalled(question)
        learn(workspace, memory.id, "recollections", 0, False)
    assert not is_recalled(question)
    for _ in range(20):
        learn(workspace, memory.id, "recollections", 1, False)
    assert is_recalled(question)
    assert not is_recalled("Restyle the login page")


def test_a_new_memory_is_offered_beside_proven_ones(sandbox, workspace, hook):
    for number in range(12):
        memory = remember(workspace, f"Shard {number} lives on host{number}.", AGENT).memory
        learn(workspace, memory.id, "memories", 1, False)
    remember(workspace, FACTS["geo_lookup"], AGENT)
    assert "geo_lookup" in hook(sandbox.session(), "SessionStart", source="startup")


def test_laws_warnings_and_the_users_words_are_never_demoted(workspace):
    said = remember(workspace, "Never push to main.", USER).memory
    warning = remember(workspace, "Polling lost events.", AGENT, type="FAILED_APPROACH").memory
    for _ in range(20):
        learn(workspace, "law:a@1", "hard laws", 0, True)
        for memory in (said, warning):
            learn(workspace, memory.id, "memories", 0, True)
    for table in ("utilities", "memories", "documents"):
        assert workspace.db.execute(f"SELECT min(utility) FROM {table}").fetchone()[0] == 0
    assert not workspace.db.execute("SELECT * FROM restore_shifts").fetchall()


def test_a_kind_that_goes_unused_gets_less_of_a_tight_restore(sandbox, workspace, hook):
    def restore():
        session = sandbox.session()
        session.user("Show me every change before you push.")
        for number in range(8):
            session.call("Read", {"file_path": str(sandbox.project / f"src{number}/handler.py")})
        for number in range(4):
            session.shell(f"deploy-tool sync{number}", f"Error: no route to {number}", failed=True)
        return hook(session, "SessionStart", source="compact")

    sandbox.configure("[budget]\nrestore = 220\n")
    before = restore()
    for _ in range(50):
        learn(workspace, "edited", "file lists", 1, True)
        learn(workspace, "x", "failures", 0, True)
    after = restore()
    assert after.count("no route") < before.count("no route")
    assert after.count("handler") > before.count("handler")
    assert "Show me every change before you push." in after


def test_skill_statistics_follow_use_and_failure(sandbox, workspace, past, hook):
    for name in ("polish", "anneal", "temper"):
        sandbox.write(sandbox.data / "skills" / name / "SKILL.md", SKILL.format(name))
    for _ in range(5):
        for name, fails in (("polish", False), ("temper", True)):
            session = sandbox.session()
            load = {"tool_name": "Bash", "tool_input": {"command": f"holdover skills show {name}"}}
            hook(session, "PreToolUse", **load)
            session.shell("pytest", failed=fails)
            hook(session, "SessionEnd")
        session = sandbox.session()
        assert "anneal" in hook(session, "UserPromptSubmit", prompt="anneal the widgets")
        session.assistant("I would rather not.")
        hook(session, "SessionEnd")
    stats = sandbox.json("skills", "stats")
    assert list(stats["polish"]) == [
        *("times_loaded", "times_used", "success_rate", "last_used", "avg_tokens"),
        *("utility_score", "current_load_mode", "flagged_for_revision"),
    ]
    fields = ("times_loaded", "times_used", "success_rate", "current_load_mode")
    assert {
        name: [*map(one.get, fields), one["flagged_for_revision"]] for name, one in stats.items()
    } == {
        "polish": [5, 5, 1.0, "full", False],
        "temper": [5, 5, 0.0, "compact", True],
        "anneal": [5, 0, None, "minimal", True],
    }
    assert stats["polish"]["last_used"].endswith("Z")
    assert "flagged" in sandbox.run("skills", "stats").stdout


def test_processes_that_judge_at_once_count_each_trial_once(sandbox, workspace, past):
    for _ in range(30):
        inject(past()).shell("rg money_round").end()
    with ThreadPoolExecutor() as pool:
        reports = list(pool.map(lambda _: sandbox.json("status")["use"], range(3)))
    for report in reports:
        assert report["memories"] | {"utility": 0} == {
            "injected": 30, "used": 30, "tokens": 600, "utility": 0,
        }  # fmt: skip
    counted = workspace.db.execute("SELECT trials FROM utilities WHERE subject = ?", (ITEM,))
    assert counted.fetchone()[0] == 30
