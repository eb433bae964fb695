"""What a host has to provide. Methods with a body are optional.

To add a host:

- Make a folder whose `host.py` has a `HOST`, a subclass of `Host`. Reading transcripts needs
  `describe`, `read` and `transcript_patterns` (see `copilot/`), and `tested` names its version.
  Hooks also need `parse`, `reply`, and an `install.py` with an `INSTALLER`.
- Add its line to `registry.py`.
- Pin the program in `tests/rig/package.json`, name it in `install.py` there, write its driver, and
  play a session with it in `tests/hosts/`.
"""

import glob
import os
import sqlite3
from collections.abc import Iterable, Mapping
from typing import Any

from holdover.hosts.hook_events import HookEvent, Reply
from holdover.journal.events import Event

_LONGEST_LOADED = 200_000  # characters read of one of the host's own files
UNREADABLE = (OSError, sqlite3.Error)  # what reading a host's file or database can raise


class Transcript:
    """A conversation that a host has kept, and the folder in which it took place."""

    def __init__(self, path: str, session: str, folder: str, agent: str = "") -> None:
        self.path, self.session, self.folder, self.agent = path, session, folder, agent


class Host:
    """An agent program. Hooks import its module, but not its installer."""

    name = ""
    title = ""
    command = ""  # the name of its program
    tested: tuple[tuple[str, str], ...] = ()  # the npm packages that the tests run, with versions
    can_ask = False  # a reply can make it ask the user whether a tool may run
    restores_git_status = False  # it names the branch again after a compaction
    keeps_prompts = False  # the user's prompts survive its compaction word for word
    announces_start = True  # otherwise a session starts with the first hook that sees it
    announces_compaction = True  # otherwise a compaction is noticed in the transcript
    has_transcript = True  # otherwise its hooks tell all that happens
    shell_variables: tuple[str, ...] = ()  # set in the shell in which its agent runs commands
    session_variable = ""  # the one of those that holds the session's id

    def is_caller(self, environ: Mapping[str, str]) -> bool:
        """False if another program is running this host's hooks."""
        return True

    def parse(self, payload: dict[str, Any], environ: Mapping[str, str]) -> HookEvent | None:
        """What a hook's payload says, or None if it is of no interest. ValueError if faulty."""
        raise NotImplementedError

    def reply(self, event: HookEvent | None, reply: Reply) -> str:
        """What the hook prints. Without an event, only the notice can be given."""
        raise NotImplementedError

    def read(self, record: dict[str, Any], state: dict[str, Any]) -> Iterable[Event]:
        """The events in one line of a JSON Lines transcript, each with a key.

        `state` is saved between lines and hooks. It arrives with "agent", and the journal takes
        "branch" and "tokens" (the context's size) from it. A long backlog is read newest part
        first, each part with a fresh state.
        """
        raise NotImplementedError

    def read_whole(self, path: str, state: dict[str, Any]) -> Iterable[Event] | None:
        """The events of a transcript that is not JSON Lines, else None.

        Repeats are harmless. The number of unreadable records goes into the state, as "skipped".
        """
        return None

    def may_hold_prompt(self, line: bytes) -> bool:
        """A quick test that lets the user's words be picked from a backlog before the rest."""
        return False

    def describe(self, path: str) -> Transcript | None:
        """Whose conversation a file holds; None if it is not one of this host's transcripts."""
        raise NotImplementedError

    def conversations(self, path: str) -> list[Transcript]:
        """All that a file holds, oldest first. Only a database has more than one."""
        transcript = self.describe(path)
        return [transcript] if transcript else []

    def recorded_version(self, path: str) -> str:
        """The version of the host that wrote a file, if the file says."""
        return ""

    def transcript_files(self) -> list[str]:
        """The files in which the host has kept conversations, in any project, oldest first."""
        paths = [
            path
            for folder, pattern in self.transcript_patterns()
            for path in glob.glob(os.path.join(glob.escape(folder), pattern), recursive=True)
        ]
        return sorted(filter(os.path.isfile, paths), key=os.path.getmtime)

    def transcript_patterns(self) -> list[tuple[str, str]]:
        """Where the host keeps transcripts: folders, each with a glob pattern."""
        return []

    def skill_folders(self, root: str) -> list[tuple[str, str]]:
        """The folders whose skills the host lists by itself, each with its names' prefix."""
        return []

    def loaded_files(self, root: str) -> list[str]:
        """The instruction and memory files that the host gives the model by itself."""
        return []

    def loaded_length(self, path: str, text: str) -> int:
        """How many characters at the start of one of those files the model is given."""
        return len(text)

    def split_loaded(self, path: str) -> tuple[str, str]:
        """The part of such a file that the model is given, and the part that is cut off."""
        try:
            with open(path, encoding="utf-8-sig", errors="replace") as file:
                text = file.read(_LONGEST_LOADED)
        except OSError:
            return "", ""
        length = self.loaded_length(path, text)
        return text[:length], text[length:]

    def compaction_point(self, environ: Mapping[str, str]) -> int:
        """The context size, in tokens, at which the host is set to compact; 0 if unknown."""
        return 0

    def mcp_caller(self, meta: Mapping[str, Any]) -> tuple[str, str]:
        """The session, and the key of the tool call, that an MCP call's metadata names, or ''."""
        return "", ""
