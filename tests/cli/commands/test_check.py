def test_one_bad_file_does_not_hide_the_good_ones(sandbox):
    sandbox.write("c/a/skill-rules.json", '{"skills": {}}\n}')
    sandbox.write("c/b/SKILL.md", "---\nname: b\ndescription: Use when: asked\n---\nDo it.")
    sandbox.write("c/laws.yaml", "laws:\n  - id: a\n    rule: A\n    strength: firm\n")
    sandbox.write("c/large-constitution.yaml", "#" * 1_100_000)
    sandbox.write("c/AGENTS.md", "- Use tabs")
    sandbox.write("c/package.json", "{}")
    done = sandbox.run("check", "c", "absent.yaml", check=False)
    assert done.returncode == 1
    assert [line for line in done.stdout.splitlines() if line[0] != " "] == [
        "c/AGENTS.md: agent instructions, usable",
        "c/large-constitution.yaml: constitution, not usable",
        "c/laws.yaml: constitution, not usable",
        "c/a/skill-rules.json: skill rules, not usable",
        "c/b/SKILL.md: skill, usable",
        "absent.yaml: unknown, not usable",
    ]
    for fault in ("laws.yaml:4: error", "rules.json:2: error", "SKILL.md:3: warning", "1 MB"):
        assert fault in done.stdout


def test_warnings_alone_exit_0_and_json_gives_their_fields(sandbox):
    sandbox.write(".holdover/constitution.yaml", "laws: []\nnmae: Shop\n")
    (verdict,) = sandbox.json("check")
    assert (verdict["kind"], verdict["usable"]) == ("constitution", True)
    (fault,) = verdict["faults"]
    assert (fault["line"], fault["severity"]) == (2, "warning")
    assert "`name`" in fault["cure"]


def test_hard_laws_that_no_hook_can_carry_are_pointed_out(sandbox):
    laws = [f"  - {{id: l{n}, rule: {'word ' * 30}, strength: hard}}" for n in range(50)]
    sandbox.write("constitution.yaml", "\n".join(["laws:", *laws]))
    assert "a hook carries" in sandbox.run("check", "constitution.yaml").stdout


def test_a_reports_claims_are_graded_by_its_session(sandbox):
    session = sandbox.session()
    session.prompt("Review the login code")
    session.call("Read", {"file_path": str(sandbox.write("src/login.py", "x = 1"))}, "x = 1")
    sandbox.write("notes.txt", "- src/login.py:1 sets the limit.\n- All tests pass.\n")
    (verdict,) = sandbox.json("check", "--session", session.id[:8], "notes.txt")
    assert [claim["grade"] == "VERIFIED" for claim in verdict["claims"]] == [True, False]
    unknown = sandbox.run("check", "--session", "absent", "notes.txt", check=False)
    assert (unknown.returncode, "absent" in unknown.stderr) == (1, True)
