"""The rig does what the other tests rely on."""

import json
import os
import subprocess
import sys

import pytest

from tests.rig.claude_code import ClaudeCode, overflow, shell, subagent
from tests.rig.model import Say
from tests.rig.network import can_isolate

pytestmark = pytest.mark.host


@pytest.fixture
def claude(tmp_path):
    home, project = tmp_path / "home", tmp_path / "project"
    home.mkdir()
    project.mkdir()
    with ClaudeCode(home, project, {"PATH": os.defpath}) as driver:
        yield driver


def test_without_holdover_each_kind_of_compaction_loses_the_task(claude):
    before = claude.prompt("Paint the shed", shell("echo $((6 * 7))nd"), Say("Painted."))
    assert "Paint the shed" in before[-1].text
    assert "42nd" in before[-1].text
    claude.compact()
    claude.prompt("Mend the gate", *overflow(), Say("Mended."))
    claude.prompt("Delegate", subagent("Count the hens"), *overflow(), Say("Nine."), Say("Nine."))

    manual, automatic, in_subagent = claude.model.after_compactions
    assert "Paint the shed" not in manual.text
    assert "Mend the gate" not in automatic.text
    assert "Count the hens" not in in_subagent.text
    assert "Delegate" in json.dumps(claude.model.steps[-1].body["messages"])


def test_sessions_can_be_resumed_forked_cleared_and_killed(claude):
    claude.prompt("Paint the shed")
    first = claude.session
    claude.resume()
    assert "Paint the shed" in claude.prompt("Go on")[0].text
    assert claude.session == first
    claude.fork()
    assert "Paint the shed" in claude.prompt("Go on")[0].text
    assert claude.session != first
    claude.clear()
    assert "Paint the shed" not in claude.prompt("Go on")[0].text
    claude.kill()
    claude.resume(first)
    assert "Paint the shed" in claude.prompt("Go on")[0].text
    assert "Paint the shed" in claude.transcript.read_text(encoding="utf-8")


def test_a_host_has_no_network_but_loopback(claude):
    if not can_isolate():
        pytest.skip("this system does not allow network namespaces")
    listing = "import socket; print(*(name for _, name in socket.if_nameindex()))"
    command = [*claude.network.enter, sys.executable, "-c", listing]
    inside = subprocess.check_output(command, text=True).split()
    assert "lo" in inside
    assert not [name for name in inside if name.startswith(("eth", "en", "wl"))]
