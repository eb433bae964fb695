"""Claude Code's own memory: where it is kept, and how much of it the model is given."""

import json

import pytest

from holdover import Holdover
from holdover.hosts.claude_code.folders import memory_folder
from holdover.hosts.claude_code.host import HOST
from holdover.transfer.import_ import usual_sources
from tests.rig.claude_code import ClaudeCode

FACT = "Always run the schema linter before pushing a migration"


def memory_file(sandbox, text, root=None):
    return sandbox.write(f"{memory_folder(str(root or sandbox.project))}/MEMORY.md", text)


@pytest.mark.host
@pytest.mark.parametrize(("width", "last"), [(120, 199), (250, 98)])
def test_the_real_host_loads_the_file_and_the_part_that_holdover_expects(sandbox, width, last):
    main, side = sandbox.home / ("é😀" + "d" * 120) / ("e" * 100), sandbox.home / "side"
    sandbox.make_repository(main)
    sandbox.git("worktree", "add", str(side), cwd=main)
    notes = [f"- Note {number:03}".ljust(width, ".") for number in range(260)]
    path = memory_file(sandbox, "\n".join(notes), side)

    with ClaudeCode(sandbox.home, side, sandbox.env) as claude:
        [request] = claude.prompt("Hello")

    assert [note for note in notes if note in request.text] == notes[: last + 1]
    assert HOST.split_loaded(str(path))[0].splitlines() == notes[: last + 1]


@pytest.mark.parametrize(
    ("file", "is_followed"),
    [
        ("~/.claude/settings.json", True),
        (".claude/settings.local.json", True),
        (".claude/settings.json", False),
    ],
)
def test_the_users_settings_can_move_it_but_not_a_repositorys(
    sandbox, workspace, file, is_followed
):
    sandbox.write(file.replace("~", str(sandbox.home)), '{"autoMemoryDirectory": "~/notes/"}')
    sandbox.write(sandbox.home / "notes" / "MEMORY.md", FACT)

    assert usual_sources(workspace) == (
        {str(sandbox.home / "notes"): "claude-code"} if is_followed else {}
    )


@pytest.mark.parametrize(
    ("before", "is_on", "is_given"),
    [("- Note\n" * 199, True, False), ("- Note\n" * 200, True, True), ("", False, True)],
    ids=["on the last line", "below it", "switched off"],
)
def test_a_memory_is_withheld_only_if_the_host_really_loads_it(sandbox, before, is_on, is_given):
    with Holdover() as memory:
        memory.remember(FACT, type="USER_PREFERENCE")
    memory_file(sandbox, f"{before}- {FACT}\n")
    sandbox.write(sandbox.home / ".claude/settings.json", json.dumps({"autoMemoryEnabled": is_on}))

    assert (FACT in sandbox.session().start().context) == is_given


def test_what_the_host_cuts_off_is_given_without_its_secrets(sandbox):
    secret = "ghp_" + "a1B2" * 9
    memory_file(sandbox, "- Loaded\r\n" * 200 + f"- Staging is on port 9100, token {secret}\r\n")

    text = sandbox.session().start().context

    assert "port 9100" in text and "Loaded" not in text and secret not in text
