from holdover.constitution.replay import replay_check


def test_init_writes_a_usable_starter_and_never_replaces_a_file(sandbox):
    sandbox.run("constitution", "init")
    assert "constitution, usable" in sandbox.run("check").stdout
    path = sandbox.write(".holdover/constitution.yaml", "mine")
    refused = sandbox.run("constitution", "init", check=False)
    assert (refused.returncode, path.read_text(encoding="utf-8")) == (1, "mine")
    assert "exists already" in refused.stderr


def test_init_drafts_from_files_and_folders_and_show_prints_the_result(sandbox):
    sandbox.write("CLAUDE.md", "\ufeff# Rules\r\n\r\n- NEVER commit keys\r\n")
    sandbox.write(".cursor/rules/ts.mdc", "---\nglobs: **/*.ts\n---\n- Use named exports\n")
    sandbox.run("constitution", "init", "--from", "CLAUDE.md", "--from", ".cursor/rules")
    shown = sandbox.json("constitution", "show", "--mode", "full")
    assert "[rules.1] NEVER commit keys From: CLAUDE.md:3." in shown["text"]
    assert "Use named exports (in **/*.ts)" in shown["text"]
    assert shown["files"] == [str(sandbox.project / ".holdover" / "constitution.yaml")]


def test_init_from_a_file_without_rules_writes_nothing(sandbox):
    sandbox.write("CLAUDE.md", "@AGENTS.md\n")
    refused = sandbox.run("constitution", "init", "--from", "CLAUDE.md", check=False)
    assert "@AGENTS.md" in refused.stderr
    assert not (sandbox.project / ".holdover").exists()


def test_show_without_a_constitution_says_how_to_get_one(sandbox):
    assert "constitution init" in sandbox.run("constitution", "show", check=False).stderr


def test_proposed_checks_are_tried_on_the_recorded_calls(sandbox, workspace):
    session = sandbox.session()
    session.prompt("Ship it")
    session.call("Bash", {"command": "git push -fu origin topic"}, "")
    session.call("Bash", {"command": "git commit -m Fix"}, "[main 1a2b3c4] Fix")
    session.call("Bash", {"command": "git commit -m More"}, "[topic 1a2b3c5] More")
    session.call("Write", {"file_path": "dist/a.js", "content": "x"}, "")
    session.stop()
    sandbox.write("CLAUDE.md", "- Never force-push\n- Do not edit `dist/`\n- Keep it simple\n")
    drafted = sandbox.run("constitution", "init", "--from", "CLAUDE.md").stdout
    assert "would deny 1 of 4 calls\n  git push -fu origin topic" in drafted
    laws = sandbox.json("constitution", "test")["laws"]
    causes = [call["cause"] for law in laws for call in law["stopped"]]
    assert causes == ["`git push -fu origin topic` force-pushes", "it writes dist/a.js"]
    (stopped,) = replay_check(workspace, {"builtin": "protected-branch"}).stopped
    assert stopped.text == "git commit -m Fix"


def test_one_command_is_tried_and_enforced_laws_are_told_from_the_rest(sandbox):
    sandbox.write("CLAUDE.md", "# Git\n- Never force-push\n- Keep commits small\n")
    sandbox.run("constitution", "init", "--from", "CLAUDE.md")
    assert "deny [git.1]" in sandbox.run("constitution", "test", "git push -f").stdout
    assert "No law stops it" in sandbox.run("constitution", "test", "git push").stdout
    assert sandbox.json("status")["enforced_laws"] == 1
    for command in (["doctor"], ["constitution", "show"]):
        assert "1 enforced, 1 only told" in sandbox.run(*command, check=False).stdout
