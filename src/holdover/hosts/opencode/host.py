"""What our plugin sends for OpenCode's events, and the replies that it applies.

A compaction is found in OpenCode's database before the next request. The state goes into that
one request, until a tool's result or a prompt can carry a lasting copy.
"""

from __future__ import annotations

import json
import os

from holdover.hosts import signals
from holdover.hosts.base import Host, Transcript
from holdover.hosts.opencode import database
from holdover.hosts.payloads import basic_signal, field, table
from holdover.hosts.signals import Reply, Signal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

    from holdover.hosts.setup import Installer
    from holdover.journal.events import Event

BUS_OCCASIONS = {"session.created": signals.START, "session.idle": signals.STOP}
_OCCASIONS = BUS_OCCASIONS | {
    "chat.message": signals.PROMPT,
    "chat.request": signals.REQUEST,
    "tool.execute.before": signals.TOOL,
    "tool.execute.after": signals.RESULT,
    "session.compacting": signals.COMPACTING,
}
_IN_SUBAGENT = {signals.PROMPT: signals.SUBAGENT, signals.STOP: signals.REPORT}
_CARRYING = (signals.PROMPT, signals.SUBAGENT, signals.REQUEST, signals.RESULT)
# Our text, where it follows a tool's output, and a denial, which OpenCode stores as an error.
ADDITION, DENIAL = "\n\n<holdover>\n", "Holdover stopped this call. "


def config_folder() -> str:
    """The folder of the user's configuration and plugins."""
    base = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser(os.path.join("~", ".config"))
    return os.path.join(base, "opencode")


class OpenCode(Host):
    """The OpenCode terminal agent. A subagent has a session of its own there."""

    name = "opencode"
    title = "OpenCode"
    announces_compaction = False
    shell_variables = ("OPENCODE",)
    session_variable = "OPENCODE_SESSION_ID"

    def parse(self, payload: dict[str, Any], environ: Mapping[str, str]) -> Signal | None:
        if not (signal := basic_signal(payload, _OCCASIONS)):
            return None
        if conversation := database.find(database.default_path(), signal.session):
            signal.session, signal.agent = conversation.session, conversation.agent
            signal.transcript = conversation.path
        if signal.agent and signal.occasion == signals.START:
            return None
        if signal.agent:
            signal.occasion = _IN_SUBAGENT.get(signal.occasion, signal.occasion)
        signal.process = str(payload.get("pid") or "")  # no event tells of a session's end
        signal.carries_text = signal.occasion in _CARRYING
        signal.lasting = signal.occasion != signals.REQUEST
        if signal.occasion == signals.START:
            signal.reason = "startup"
        elif signal.occasion == signals.PROMPT:
            from holdover.hosts.opencode.messages import read_message

            signal.events += read_message(payload, {})
            signal.prompt = "\n".join(event.text for event in signal.events)
        elif signal.occasion == signals.TOOL:
            from holdover.hosts.opencode.tools import call_event

            signal.call = call_event(field(payload, "tool"), table(payload, "args"))
        return signal

    def reply(self, signal: Signal | None, reply: Reply) -> str:
        context = reply.context
        if context and signal and signal.occasion == signals.RESULT:
            context = f"{ADDITION}{context}\n</holdover>"
        denial = reply.denial and DENIAL + reply.denial
        output = {"context": context, "denial": denial, "systemMessage": reply.notice}
        return json.dumps({name: text for name, text in output.items() if text})

    def read_whole(self, path: str, state: dict[str, Any]) -> Iterable[Event]:
        from holdover.hosts.opencode.messages import read_conversation

        return read_conversation(path, state)

    def describe(self, path: str) -> Transcript | None:
        from holdover.hosts.documents import load_document

        if database.is_database(path):
            sessions = [found for found in database.conversations(path) if not found.agent]
            return sessions[-1] if sessions else None
        about = table(load_document(path) or {}, "info")
        if not field(about, "id").startswith("ses"):
            return None
        parent, folder = field(about, "parentID"), field(about, "directory")
        return Transcript(path, parent or about["id"], folder, parent and about["id"])

    def transcripts(self) -> Iterable[Transcript]:
        return database.conversations(database.default_path())

    def installer(self) -> Installer:
        from holdover.hosts.opencode.install import OpenCodeInstaller

        return OpenCodeInstaller()

    def skill_folders(self, root: str) -> list[tuple[str, str]]:
        places = (root, os.path.expanduser("~"))
        shared = [os.path.join(place, name) for place in places for name in (".claude", ".agents")]
        bases = [os.path.join(root, ".opencode"), config_folder(), *shared]
        return [(os.path.join(base, "skills"), "") for base in bases]

    def loaded_files(self, root: str) -> list[str]:
        own = (os.path.join(root, name) for name in ("AGENTS.md", "CLAUDE.md"))
        users = (
            os.path.join(config_folder(), "AGENTS.md"),
            os.path.expanduser("~/.claude/CLAUDE.md"),
        )
        return [*filter(os.path.isfile, own)][:1] + [*filter(os.path.isfile, users)][:1]


HOST = OpenCode()
