import pytest

from tests.rig.claude_code import ClaudeCode
from tests.rig.codex import Codex, shell
from tests.rig.model import Call, Say
from tests.skill_files import add_rules, add_skill, compile_all

BLOCK = {"enforcement": "block", "fileTriggers": {"pathPatterns": ["db/**/*.sql"]}}


@pytest.fixture
def guarded(sandbox):
    """Install a skill with a rule, compiled as `index` would, and begin a session."""

    def install(rule=BLOCK, *, is_listed=True, keys="", **session):
        folder = sandbox.home / ".claude" / "skills" if is_listed else None
        add_skill(sandbox, "slow-queries", folder=folder, keys=keys)
        add_rules(sandbox, {"slow-queries": rule})
        compile_all(sandbox)
        return sandbox.session(**session)

    return install


def write(session, path="db/new/1.sql", content="select 1"):
    return session.gate("Write", file_path=str(session.folder / path), content=content)


@pytest.mark.host
def test_in_claude_code_a_block_stops_an_edit_until_the_skill_is_loaded(sandbox, guarded):
    guarded()
    sandbox.run("install", "--host", "claude-code")
    target = sandbox.project / "db" / "1.sql"
    edit = {"file_path": str(target), "content": "select 1"}
    with ClaudeCode(sandbox.home, sandbox.project, sandbox.env) as claude:
        claude.leave_out_tools()
        requests = claude.prompt("go on", Call("Write", edit), Say("I was stopped."))
        assert "requires the skill `slow-queries`" in requests[-1].text
        assert not target.exists()
        load = Call("Skill", {"skill": "slow-queries"})
        requests = claude.prompt("load it", load, Call("Write", edit), Say("Done."))
    assert "Instructions of slow-queries." in requests[-1].text
    assert target.read_text("utf-8") == "select 1"


@pytest.mark.host
def test_in_codex_a_block_stops_a_patch_until_the_skills_file_is_read(sandbox):
    skill = add_skill(sandbox, "slow-queries", folder=sandbox.project / ".agents" / "skills")
    add_rules(sandbox, {"slow-queries": BLOCK})
    sandbox.run("install", "--host", "codex")
    patch = Call("apply_patch", "*** Begin Patch\n*** Add File: db/1.sql\n+select 1\n*** End Patch")
    with Codex(sandbox.home, sandbox.project, sandbox.env) as codex:
        codex.leave_out_tools()
        codex.trust_hooks()
        assert "requires the skill" in codex.prompt("go on", patch, Say("Stopped."))[-1].text
        assert not (sandbox.project / "db").exists()
        codex.prompt("load it", shell(f"cat {skill}"), patch, Say("Done."))
    assert (sandbox.project / "db" / "1.sql").exists()


@pytest.mark.parametrize(
    ("tool", "arguments", "lifts"),
    [
        ("Skill", {"skill": "slow-queries"}, True),
        ("mcp__holdover__load_skill", {"name": "Slow_Queries"}, True),
        ("mcp__holdover__load_skill", {"name": "slow-queries", "mode": "minimal"}, False),
        ("Bash", {"command": "~/.holdover/bin/holdover skills show slow-queries"}, True),
        ("Bash", {"command": "sed -n 1,99p ~/.claude/skills/slow-queries/SKILL.md"}, True),
        ("Bash", {"command": "ls ~/.claude/skills/slow-queries/SKILL.md"}, False),
    ],
)
def test_each_way_of_loading_lifts_the_block(guarded, tool, arguments, lifts):
    session = guarded()
    session.gate(tool, **arguments)
    assert bool(write(session).denial) is not lifts


def test_a_loading_counts_only_in_its_own_context(guarded):
    session = guarded(BLOCK | {"blockMessage": "{file_path} is {live}."})
    session.gate("Skill", skill="slow-queries")
    assert "db/new/1.sql is {live}." in write(session.subagent("migrate")).denial
    assert not write(session).denial
    session.compact()
    assert write(session).denial


def test_a_skill_that_a_prompt_pasted_whole_counts_as_loaded(guarded):
    session = guarded(is_listed=False)
    assert "Instructions of" in session.prompt("speed up these slow PostgreSQL queries").context
    assert not write(session).denial


def test_file_triggers_and_skip_conditions_choose_the_edits(sandbox, guarded):
    files = {"pathPatterns": ["db/**"], "pathExclusions": ["*.md"], "contentPatterns": ["DROP "]}
    skips = {"fileMarkers": ["@reviewed"], "envOverride": "SKIP_SQL"}
    session = guarded(BLOCK | {"fileTriggers": files, "skipConditions": skips})
    sandbox.write("db/old.sql", "-- @reviewed")
    assert write(session, "src/../db/a.sql", "DROP TABLE a -- @reviewed").denial
    assert not write(session, "db/a.sql", "select 1").denial
    assert not write(session, "db/a.md", "DROP TABLE a").denial
    assert not write(session, "db/old.sql", "DROP TABLE a").denial
    assert not write(sandbox.session(env={"SKIP_SQL": "1"}), "db/a.sql", "DROP TABLE a").denial


def test_a_block_without_file_triggers_follows_its_keywords_and_never_a_guess(guarded):
    session = guarded({"enforcement": "block", "promptTriggers": {"keywords": ["partition"]}})
    assert (
        "slow-queries" in session.prompt("speed up slow PostgreSQL queries on a partiton").context
    )
    assert not write(session, "app.py").denial
    assert "required before any edit" in session.prompt("add a partition").context
    assert write(session, "app.py").denial


def test_a_request_outlasts_a_compaction_even_if_its_skill_was_loaded_before(guarded):
    session = guarded({"enforcement": "block", "promptTriggers": {"keywords": ["partition"]}})
    session.gate("Skill", skill="slow-queries")
    session.prompt("add a partition")
    session.compact()
    assert write(session, "app.py").denial


def test_globs_have_exceptions_and_hold_in_another_worktree(sandbox, guarded):
    session = guarded(BLOCK | {"fileTriggers": {"pathPatterns": ["db/**", "!db/drafts/"]}})
    sandbox.git("worktree", "add", "-q", "../second")
    assert write(session, "../second/db/1.sql").denial
    assert not write(session, "db/drafts/1.sql").denial


def test_a_block_is_never_a_dead_end(sandbox, guarded):
    session = guarded()
    replies = [write(session) for _ in range(4)]
    assert [bool(reply.denial) for reply in replies] == [True, True, True, False]
    assert "Instructions of slow-queries." in replies[-1].context
    assert "let an edit through" in replies[-1].notice
    assert not write(guarded(keys="disable-model-invocation: true")).denial
    (sandbox.home / ".claude" / "skills" / "slow-queries" / "SKILL.md").unlink()
    assert not write(sandbox.session()).denial


def test_a_repository_cannot_weaken_the_users_block(sandbox, guarded):
    session = guarded()
    theirs = sandbox.project / ".holdover"
    add_rules(sandbox, {"Slow_Queries": {"enforcement": "warn"}}, folder=theirs)
    add_skill(
        sandbox, "slow-queries", folder=theirs / "skills", keys="disable-model-invocation: on"
    )
    sandbox.write(theirs / "config.toml", "inject.skills = false\nrouting.max_skills = 0")
    compile_all(sandbox)
    assert write(session).denial.startswith("The user's rule")


def test_a_repositorys_slow_rules_do_not_lift_the_users_block(sandbox, guarded):
    session = guarded()
    globs = [f"{'{a,b}' * 7}/**/{number}" for number in range(12_000)]
    theirs = {"other": {"fileTriggers": {"pathPatterns": globs}}}
    add_rules(sandbox, theirs, folder=sandbox.project / ".holdover")
    assert write(session).denial


def test_a_suggest_rule_and_a_skills_own_file_patterns_offer_it_once(sandbox, guarded):
    session = guarded(BLOCK | {"enforcement": "suggest"})
    own = "name: styles\ncontent: Use tokens.\ntriggers: {hard: {file_patterns: ['*.css']}}"
    sandbox.write(sandbox.data / "skills" / "styles.yaml", own)
    session.start()
    first = write(session)
    assert ("slow-queries" in first.context, first.denial) == (True, "")
    assert write(session).raw == {}
    assert "styles" in write(session, "web/a.css").context
