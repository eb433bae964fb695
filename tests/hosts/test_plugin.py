"""The Claude Code plugin."""

import json
import os
from importlib.metadata import version
from pathlib import Path

import pytest

from holdover.hosts.claude_code.install import hooks_for

ROOT = Path(__file__).parents[2]


def manifest(name):
    return json.loads((ROOT / "plugin" / name).read_text(encoding="utf-8"))


def test_the_plugin_has_the_installers_hooks_and_the_packages_version():
    groups = hooks_for('sh "${CLAUDE_PLUGIN_ROOT}/run.sh" hook || exit 0')
    assert manifest("hooks/hooks.json")["hooks"] == {event: [g] for event, g in groups.items()}
    assert manifest(".claude-plugin/plugin.json")["version"] == version("holdover")


@pytest.mark.parametrize(("source", "warns"), [("startup", True), ("compact", False)])
def test_without_the_command_the_plugin_warns_at_the_start_and_blocks_nothing(
    sandbox, source, warns
):
    command, payload = ["sh", ROOT / "plugin/run.sh", "hook"], json.dumps({"source": source})
    done = sandbox.execute(command, stdin=payload, env={"PATH": os.defpath})
    assert ("systemMessage" in json.loads(done.stdout or "{}")) == warns


@pytest.mark.host
def test_the_plugin_and_its_marketplace_are_valid(launch):
    claude = launch("claude-code", install=False)
    for folder in (ROOT, ROOT / "plugin"):
        assert "passed" in claude.run("plugin", "validate", "--strict", str(folder))


@pytest.mark.host
@pytest.mark.parametrize("order", ["plugin", "install plugin", "plugin install"])
def test_there_is_one_restore_and_one_set_of_tools_however_it_was_set_up(launch, sandbox, order):
    claude = launch("claude-code", install=False)
    for way in order.split():
        if way == "install":
            sandbox.run("install", "--host", "claude-code")
        else:
            claude.run("plugin", "marketplace", "add", str(ROOT))
            claude.run("plugin", "install", "holdover@holdover")

    servers = claude.mcp_servers()
    claude.prompt("Paint the shed")
    claude.compact()
    [request] = claude.prompt("Go on")

    assert request.text.count("Restored by Holdover") == 1
    assert "Paint the shed" in request.text
    tools = {word for word in request.text.split() if word.endswith("holdover__remember")}
    assert len(tools) == 1
    assert {server["status"] for server in servers} == {"connected"}
