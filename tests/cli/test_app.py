"""The command as a whole: without its optional packages, and in a pipe."""

import os
import subprocess
import sys

import pytest

EXTRAS = ["huggingface_hub", "numpy", "onnxruntime", "psycopg", "tokenizers"]


def test_a_plain_install_has_every_command_and_names_the_extra_that_sync_needs(sandbox):
    hiding = f"import sys\nsys.modules.update(dict.fromkeys({EXTRAS}))"
    env = {"PYTHONPATH": str(sandbox.write(sandbox.home / "bare/sitecustomize.py", hiding).parent)}
    assert "uninstall" in sandbox.run("--help", env=env).stdout  # this loads every command
    sandbox.run("install", "--host", "claude-code", env=env)
    for command in ("index", "status", "doctor", "uninstall"):
        sandbox.run(command, env=env)
    refused = sandbox.run("sync", "join", "postgresql://127.0.0.1/none", env=env, check=False)
    assert "team" in refused.stderr and len(refused.stderr.splitlines()) == 1


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_reader_that_stops_early_causes_no_error_message(sandbox, unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        done = subprocess.run(
            [sys.executable, "-m", "holdover", "status"], stdout=pipe, stderr=subprocess.PIPE,
            cwd=sandbox.project, env=sandbox.env | {"PYTHONUNBUFFERED": unbuffered}, check=False,
        )  # fmt: skip
    assert done.stderr == b""
