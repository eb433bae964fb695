"""Calling OpenCode once."""

import json
import os
import subprocess
from pathlib import Path

from holdover.formats.json_edit import loads
from holdover.hosts.install import read_settings
from holdover.hosts.one_shot import SYSTEM_PROMPT, Invocation, OneShot
from holdover.hosts.opencode.host import config_folder
from holdover.hosts.payloads import JsonObject, field, table
from holdover.hosts.transcript_files import parse_record
from holdover.store.errors import HoldoverError

_AGENT = "holdover-learn"
_VARIABLE = "OPENCODE_CONFIG_CONTENT"


class OpenCodeOneShot(OneShot):
    """No model suits every provider, so the user's `small_model` is taken, or else their usual."""

    title, program = "OpenCode", "opencode"
    also_sends = "It also sends your global AGENTS.md, and keeps no transcript."

    def prepare(self, program: str, model: str, prompt: str, folder: Path) -> Invocation:
        paths = [Path(config_folder(), name) for name in ("opencode.json", "opencode.jsonc")]
        own = _parsed(_VARIABLE, os.environ.get(_VARIABLE))
        configs = [own, *(_parsed(str(path), read_settings(path)) for path in paths)]
        model = model or next(filter(None, (field(one, "small_model") for one in configs)), "")
        off = {name: {"enabled": False} for one in configs for name in table(one, "mcp")}
        agent = {"mode": "primary", "prompt": SYSTEM_PROMPT, "permission": {"*": "deny"}}
        config, apart = own | {"agent": {_AGENT: agent}, "mcp": off, "share": "disabled"}, "--pure"
        if _has_service(program):  # which would not see these variables
            config, apart = (
                config | {"plugins": ["-holdover", "-opencode.tool.skill"]},
                "--standalone",
            )
        env = {
            _VARIABLE: json.dumps(config),
            "OPENCODE_DB": ":memory:",
            "OPENCODE_DISABLE_PROJECT_CONFIG": "1",
            "OPENCODE_DISABLE_CLAUDE_CODE": "1",
        }
        command = [program, "run", apart, "--agent", _AGENT, "--title", "t", "--format", "json"]
        return Invocation(command + ["-m", model] * bool(model), env, prompt)

    def answer(self, output: str) -> str:
        events = [parse_record(line) or {} for line in output.encode().splitlines()]
        texts = [field(table(one, "part"), "text") for one in events if one.get("type") == "text"]
        return "".join(texts) or output


def _has_service(program: str) -> bool:
    """Whether this is version 2, which runs sessions in a background service."""
    usage = subprocess.run(
        [program, "run", "--help"], stdin=subprocess.DEVNULL, capture_output=True, check=False
    )
    return b"--standalone" in usage.stdout


def _parsed(source: str, text: str | None) -> JsonObject:
    try:
        return dict(loads((text or "{}").removeprefix("\ufeff")))
    except (ValueError, TypeError) as error:
        raise HoldoverError(f"{source} cannot be read: {error}; correct it first") from None


ONE_SHOT = OpenCodeOneShot()
