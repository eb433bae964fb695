"""Learning through each real host."""

import json
import os

import pytest

from tests.helper import processes_of, wait_for
from tests.rig.model import Say

pytestmark = pytest.mark.host

LESSON = "Docker is not available."
ANSWER = json.dumps(
    {"lessons": [{"statement": LESSON, "evidence": [{"quote": "no Docker in here"}]}]}
)
CODEX_PROVIDER = """\
model_provider = "stub"
model_providers.stub = {{name = "stub", base_url = "{url}/v1", env_key = "STUB_KEY"}}
"""


def answer_learning_calls(host):
    """Returns the requests that ask for lessons."""
    host.model.answers["Find the\nlessons in them"] = Say(ANSWER)
    host.env["PATH"] = os.pathsep.join([os.path.dirname(host.program), host.env["PATH"]])
    return lambda: [one for one in host.model.requests if "lessons in them" in one.text]


def tools_in(value):
    """The named entries of every list of tools, wherever an API puts it."""
    if isinstance(value, list):
        return [name for part in value for name in tools_in(part)]
    if not isinstance(value, dict):
        return []
    listed = [*value.get("tools", []), *value.get("functionDeclarations", [])]
    names = [
        one.get("name") or one.get("type") for one in listed if "functionDeclarations" not in one
    ]
    return names + tools_in(list(value.values()))


@pytest.mark.parametrize("name", ["claude-code", "codex", "gemini", "opencode", "opencode2"])
def test_the_call_has_no_tools_hooks_or_files_and_leaves_no_session(name, launch, sandbox):
    host = launch(name)
    if name == "codex":
        config = sandbox.home / ".codex" / "config.toml"
        config.write_text(CODEX_PROVIDER.format(url=host.model.url) + config.read_text())
    secret = sandbox.write("diary.txt", "The quokka knows")
    sandbox.session().user(
        f"There is no Docker in here. See @{secret} and \\@{secret} and @diary.txt"
    )
    sandbox.run("index")
    # Every hook and the MCP server go through the launcher.
    started = sandbox.root / "started"
    (sandbox.data / "bin" / "holdover").write_text(f'#!/bin/sh\necho "$@" >> {started}\n')
    asked = answer_learning_calls(host)

    learn = [*host.network.enter, "holdover", "learn", "--yes", "--agent", name.removesuffix("2")]
    assert LESSON in sandbox.execute(learn, env=host.env).stdout

    [request] = asked()
    assert "diary.txt" in request.text and "quokka" not in request.text
    assert tools_in(request.body) == []
    assert not started.exists()
    kept = [path for path in sandbox.home.rglob("*") if path.is_file()]
    assert [path for path in kept if b"lessons in them" in path.read_bytes()] == []


def test_a_correction_is_in_the_first_request_of_the_next_session(launch, sandbox):
    host = launch("claude-code", tools=False)
    asked = answer_learning_calls(host)
    sandbox.run("learn", "--automatic", "--yes", "--agent", "claude-code")

    host.prompt("Run the tests.", Say("I will start the container."))
    host.prompt("There is no Docker in here, run them directly.", Say("They pass."))
    assert asked() == []
    host.quit()
    wait_for(lambda: asked() and not processes_of(sandbox))

    [first] = host.prompt("Add a basket page.", Say("Done."))
    assert LESSON in first.text
    assert "agent: I will start the container.\nuser: There is no Docker" in asked()[0].text
    assert sandbox.json("status")["stored"]["sessions"] == 2
