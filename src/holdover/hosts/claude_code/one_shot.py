"""Calling Claude Code once."""

from pathlib import Path

from holdover.hosts.one_shot import SYSTEM_PROMPT, Invocation, OneShot
from holdover.hosts.payloads import field


class ClaudeCodeOneShot(OneShot):
    """`--safe-mode` keeps the user's sign-in, which `--bare` does not."""

    title, program, small_model = "Claude Code", "claude", "haiku"
    also_sends = "It spends your subscription's quota or API credit, and keeps no transcript."

    def prepare(self, program: str, model: str, prompt: str, folder: Path) -> Invocation:
        command = [program, "-p", "--safe-mode", "--tools", "", "--no-session-persistence"]
        command += ["--model", model, "--system-prompt", SYSTEM_PROMPT, "--output-format", "json"]
        return Invocation(command, {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}, prompt)

    def answer(self, output: str) -> str:
        return field(self._object(output), "result")


ONE_SHOT = ClaudeCodeOneShot()
