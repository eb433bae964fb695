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
