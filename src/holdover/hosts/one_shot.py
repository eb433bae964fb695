"""Calling a host once for one answer, with its tools, hooks, MCP servers and `@file` off."""

import json
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from holdover.hosts.payloads import JsonObject
from holdover.hosts.registry import HOSTS
from holdover.store.errors import HoldoverError

SYSTEM_PROMPT = "You read what you are given, and answer with JSON alone."


class Invocation(NamedTuple):
    """One run of a host."""

    command: list[str]
    env: dict[str, str]  # added to the user's
    stdin: str


class OneShot:
    """How one host is called."""

    title = program = ""
    small_model = ""
    also_sends = ""  # what the host sends or keeps that cannot be switched off

    def prepare(self, program: str, model: str, prompt: str, folder: Path) -> Invocation:
        """The run, which takes place in this empty folder. Its files may be written there."""
        raise NotImplementedError

    def answer(self, output: str) -> str:
        """The model's words in what the host printed."""
        return output

    def clean_up(self, folder: Path) -> None:
        """Remove what the host kept of a run in this folder."""

    def _object(self, output: str) -> JsonObject:
        try:
            return dict(json.loads(output))
        except (ValueError, TypeError):
            raise HoldoverError(f"{self.title} printed no JSON object; upgrade it") from None


def load_one_shots() -> dict[str, OneShot]:
    """The hosts that can be called so, by name."""
    modules = {name: f"holdover.hosts.{folder}.one_shot" for name, folder in HOSTS.items()}
    return {name: import_module(m).ONE_SHOT for name, m in modules.items() if find_spec(m)}
