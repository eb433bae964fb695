"""Installing into the hosts other than Claude Code."""

import tomllib

import pytest

from holdover.hosts.codex.host import EVENT_TYPES as CODEX_EVENTS
from holdover.hosts.hook_events import Reply
from holdover.hosts.install import apply_install, changes, load_installer
from holdover.hosts.launcher import Launcher
from holdover.hosts.registry import load_host
from holdover.store.errors import HoldoverError

THEIRS = '{"hooks": [{"type": "command", "command": "say done"}]}'
CODEX_CONFIG = """\
# mine
model = "m" # why

[mcp_servers.docs]
command = "docs"

# the look
[tui]
theme = "x"
"""
GEMINI_SETTINGS = f"""\
// mine
{{
  "hooks": {{
    "enabled": true,
    "AfterAgent": [
      {THEIRS} // why
    ]
  }}
}}
"""
SERVERS = '{\n  "mcpServers": {\n    "docs": {"command": "docs"}\n  }\n}\n'
CURSOR_HOOKS = """\
{
  "version": 1,
  "hooks": {
    "preToolUse": [
      {"command": "./audit.sh"}
    ]
  }
}
"""
FILES = {
    "codex": {
        ".codex/config.toml": CODEX_CONFIG,
        ".codex/hooks.json": f'{{\n  "hooks": {{\n    "Stop": [\n      {THEIRS}\n    ]\n  }}\n}}\n',
    },
    "copilot": {".copilot/mcp-config.json": SERVERS},
    "cursor": {".cursor/hooks.json": CURSOR_HOOKS, ".cursor/mcp.json": SERVERS},
    "pi": {".pi/agent/settings.json": '{"theme": "x"}\n'},
    "gemini": {".gemini/settings.json": GEMINI_SETTINGS},
    "openclaw": {".openclaw/openclaw.json": '// mine\n{\n  "gateway": {"port": 1}\n}\n'},
    "opencode": {".config/opencode/opencode.jsonc": '// mine\n{"theme": "x"}\n'},
}
each_host = pytest.mark.parametrize("name", FILES)


def install(sandbox, name, allow_tools=False):
    edits = changes(
        load_installer(name).install(Launcher(str(sandbox.data)), allow_tools=allow_tools)
    )
    for edit in edits:
        apply_install(str(sandbox.data), edit)
    return edits


@each_host
@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_the_users_entries_and_comments_survive_both_ways(sandbox, name, mark, line_end):
    files = {
        sandbox.home / path: mark + text.replace("\n", line_end)
        for path, text in FILES[name].items()
    }
    for path, text in files.items():
        sandbox.write(path, text)

    made = install(sandbox, name, allow_tools=True)

    assert made
    assert install(sandbox, name) == []
    for path, text in files.items():
        now = path.read_bytes().decode()
        assert all(word.rstrip(",") in now for word in text.split())
        assert ("look" in text) == (f"look{line_end}[tui]" in now)
        assert now.count("\n") == now.count(line_end)
    # The edits themselves, as they are made when the backup is out of date.
    taken_out = {edit.path: edit.after for edit in load_installer(name).uninstall()}
    assert taken_out == {edit.path: files.get(edit.path) for edit in made}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("added", ["# later\n", '\n# about the theme\n[tui]\ntheme = "x"\n'])
def test_what_was_written_below_codexs_server_survives_its_removal(sandbox, added, line_end):
    before, added = (text.replace("\n", line_end) for text in ('model = "m"\n', added))
    path = sandbox.write(sandbox.home / ".codex/config.toml", before)
    install(sandbox, "codex", allow_tools=True)
    sandbox.write(path, path.read_bytes().decode() + added)

    _, edit = load_installer("codex").uninstall()
    assert edit.after == before + added


@pytest.mark.parametrize("value", ["3", "null", '"holdover"', "[]", '{"disabled": 3}'])
def test_switches_of_the_wrong_type_do_not_break_the_examination(sandbox, value):
    sandbox.write(sandbox.home / ".gemini/settings.json", f'{{"hooksConfig": {value}}}')
    assert load_installer("gemini").examine() == []


@each_host
def test_doctor_runs_the_hook_and_uninstall_leaves_no_file(sandbox, name):
    sandbox.run("install", "--host", name, "--allow-tools")
    assert (
        f"ok    {load_host(name).title}: the installed hook ran"
        in sandbox.run("doctor", check=False).stdout
    )

    sandbox.run("uninstall", "--host", name)

    folders = {sandbox.home / path.partition("/")[0] for path in FILES[name]}
    assert [path for folder in folders for path in folder.rglob("*") if path.is_file()] == []
    assert [path for folder in folders for path in folder.rglob("holdover")] == []


@pytest.mark.parametrize(
    "config",
    [
        'mcp_servers = { docs = { command = "docs" } }\n',
        'mcp_servers.docs.command = "docs"\nmodel = "m"\n',
        '[mcp_servers.docs]\ncommand = "docs"\n[tui]\n[mcp_servers.more]\ncommand = "more"',
        '[mcp_servers.holdover]\ncommand = "old"\nstartup_timeout_sec = 30\n',
    ],
)
def test_every_way_of_writing_codexs_servers_keeps_its_meaning(sandbox, config):
    path = sandbox.write(sandbox.home / ".codex/config.toml", config)
    expected = tomllib.loads(config)
    ours = {"command": str(sandbox.data / "bin" / "holdover"), "args": ["mcp"]}
    expected["mcp_servers"].setdefault("holdover", {}).update(ours)

    install(sandbox, "codex")
    assert tomllib.loads(path.read_text(encoding="utf-8")) == expected

    del expected["mcp_servers"]["holdover"]
    _, edit = load_installer("codex").uninstall()
    assert {"mcp_servers": {}} | tomllib.loads(edit.after) == expected


@pytest.mark.parametrize(
    ("name", "path", "text", "cause"),
    [
        ("codex", ".codex/config.toml", "model = \n", "not valid TOML"),
        ("codex", ".codex/config.toml", "mcp_servers = 3\n", "wrong type"),
        ("codex", ".codex/hooks.json", "// no comments here\n{}", "not valid JSON"),
        ("copilot", ".copilot/hooks/holdover.json", "{}", "not Holdover's"),
        ("copilot", ".copilot/mcp-config.json", '{"mcpServers": 3}', "wrong type"),
        ("cursor", ".cursor/hooks.json", '{"hooks": {"stop": "a"}}', "wrong type"),
        ("pi", ".pi/agent/extensions/holdover.js", "// my own", "not Holdover's"),
        ("gemini", ".gemini/settings.json", '// fine\n{"a": }', "line 2"),
        ("opencode", ".config/opencode/plugins/holdover.js", "// my own", "not Holdover's"),
    ],
)
def test_a_file_that_cannot_be_edited_is_named(sandbox, name, path, text, cause):
    sandbox.write(sandbox.home / path, text)
    with pytest.raises(HoldoverError, match=f"{path}.*{cause}"):
        install(sandbox, name)


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("claude-code", ".claude/settings.json"),
        ("codex", ".codex/config.toml"),
        ("gemini", ".gemini/settings.json"),
    ],
)
def test_settings_that_are_not_utf8_are_refused_by_name(sandbox, name, path):
    sandbox.write(sandbox.home / path, "").write_bytes(b'{"caf\xe9": 1}')
    with pytest.raises(HoldoverError, match=f"{path} is not UTF-8; save it as UTF-8"):
        install(sandbox, name)


@pytest.mark.parametrize(
    ("name", "path", "text"),
    [
        ("copilot", ".copilot/settings.json", '{"disableAllHooks": true}'),
        ("codex", ".codex/config.toml", "[features]\nhooks = false\n"),
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"enabled": false}}'),
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"disabled": ["holdover"]}}'),
    ],
)
def test_hooks_that_are_switched_off_are_a_fault(sandbox, name, path, text):
    sandbox.write(sandbox.home / path, text)
    install(sandbox, name)

    [finding] = load_installer(name).examine()
    assert "switched off" in finding.detail
    assert finding.cure


def test_installing_does_not_trust_codexs_hooks_for_the_user(sandbox):
    install(sandbox, "codex", allow_tools=True)

    [finding] = load_installer("codex").examine()
    assert all(event in finding.detail for event in CODEX_EVENTS)
    assert "trust" not in (sandbox.home / ".codex/config.toml").read_text(encoding="utf-8")


@each_host
@pytest.mark.parametrize("value", [None, 3, [None], {"messages": [1], "command": {}}])
def test_fields_of_the_wrong_type_do_not_break_a_hook(name, value):
    host = load_host(name)
    sample = load_installer(host.name).sample_prompt("session", "/", "Hello")
    fields = ("prompt", "parts", "info", "tool_input", "args", "llm_request", "tool_name", "cwd")
    fields += ("event", "context")
    faulty = sample | dict.fromkeys(fields, value)

    assert host.parse(sample, {}).prompt == "Hello"
    assert host.parse(faulty, {}).prompt == ""


@each_host
def test_a_hook_that_cannot_start_exits_0_and_says_so_in_the_hosts_form(sandbox, name):
    launcher = Launcher(str(sandbox.data))
    launcher.write()
    script = launcher.script.read_text(encoding="utf-8")
    launcher.script.write_text(script.replace("python=", "python=/gone"), encoding="utf-8")
    notice = "Holdover cannot start. Reinstall it, then run `holdover doctor`."

    done = sandbox.execute([str(launcher.script), "hook", "--host", name], stdin="{}")

    assert done.stdout.strip() == load_host(name).reply(None, Reply(notice=notice)) != ""


def test_doctor_gives_the_cause_when_a_hook_starts_and_then_fails(sandbox):
    sandbox.write(sandbox.home / ".local/share/opencode/opencode.db", "overwritten by some text")
    sandbox.run("install", "--host", "opencode")

    report = sandbox.run("doctor", check=False).stdout

    assert "file is not a database" in report
    assert "holdover install --host opencode" not in report
