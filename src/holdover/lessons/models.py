"""Asking a model that the user already has: their own agent, or a command."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from holdover.hosts.one_shot import OneShot, load_one_shots
from holdover.hosts.registry import all_hosts
from holdover.journal.redaction import redact
from holdover.lessons.answer import LONGEST
from holdover.packing.items import clip
from holdover.store import settings
from holdover.store.config import Config
from holdover.store.errors import HoldoverError


@dataclass(frozen=True)
class Model:
    """A host's one-shot call, or else a shell command."""

    agent: str
    host: OneShot | None
    name: str  # of the host's model; '' for its default
    command: str
    seconds: int
    folder: str = ""  # for the command; by default an empty one, which no repository controls

    def __str__(self) -> str:
        if not self.host:
            return f"the command `{redact(self.command)}`"
        return f"{self.host.title} ({self.name or 'its default model'})"

    @property
    def also_sends(self) -> str:
        """What the host adds or keeps."""
        return self.host.also_sends if self.host else ""

    def ask(self, prompt: str) -> str:
        """The answer to one prompt."""
        with tempfile.TemporaryDirectory(prefix="holdover-", ignore_cleanup_errors=True) as scratch:
            if not self.host:
                return self._run(self.command, {}, prompt, self.folder or scratch)
            if not (program := shutil.which(self.host.program)):
                raise HoldoverError(f"`{self.host.program}` is not on the PATH; install it")
            folder = Path(scratch).resolve()
            call = self.host.prepare(program, self.name, prompt, folder)
            try:
                return self.host.answer(self._run(call.command, call.env, call.stdin, scratch))
            finally:
                self.host.clean_up(folder)

    def _run(self, command: str | list[str], env: dict[str, str], stdin: str, folder: str) -> str:
        # A host refuses to start inside one of its own sessions, which a hook's child seems to be.
        hidden = {name for host in all_hosts() for name in host.shell_variables}
        inherited = {name: value for name, value in os.environ.items() if name not in hidden}
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            process = subprocess.Popen(
                command, shell=isinstance(command, str), cwd=folder, start_new_session=True,
                env=inherited | env | {"HOLDOVER_DISABLE": "1", "PWD": folder},
                stdin=subprocess.PIPE, stdout=output, stderr=errors,
            )  # fmt: skip
            # A thread waits, since `communicate` with a time-out would poll.
            with ThreadPoolExecutor(1) as pool:
                waiter = pool.submit(process.communicate, stdin.encode(errors="replace"))
                try:
                    waiter.result(self.seconds or None)
                except TimeoutError:
                    cause = f"No answer came from {self} in {self.seconds} s"
                    raise HoldoverError(f"{cause}; try again, or raise learn.timeout") from None
                finally:
                    _end(process)
            said, complaint = (_read(file.fileno()) for file in (output, errors))
        if process.returncode:
            last_words = clip(redact((complaint.strip() or said)[-300:]), 300) or "it said nothing"
            raise HoldoverError(f"Asking {self} failed (exit {process.returncode}): {last_words}")
        return said


def choose_model(config: Config, *, agent: str = "", command: str = "") -> Model:
    """The model that is named here, else the configured one, else the only agent that is found."""
    seconds, hosts = settings.LEARN_TIMEOUT.of(config), load_one_shots()
    if command:
        return Model("", None, "", command, seconds, os.getcwd())
    if not agent and (command := settings.LEARN_COMMAND.of(config)):
        return Model("", None, "", command, seconds)
    configured, found = settings.LEARN_AGENT.of(config), agents_found()
    agent = agent or configured or (found[0] if len(found) == 1 else "")
    if agent not in hosts:
        cause = f"Unknown agent {agent!r}" if agent else "No model is chosen for learning"
        raise HoldoverError(f"{cause}; give --agent ({', '.join(found or hosts)}) or --command")
    name = settings.LEARN_MODEL.of(config) if configured in ("", agent) else ""
    return Model(agent, hosts[agent], name or hosts[agent].small_model, "", seconds)


def agents_found() -> list[str]:
    """The hosts on the PATH that can be asked."""
    return [name for name, host in load_one_shots().items() if shutil.which(host.program)]


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)  # with whatever it has started


def _read(descriptor: int) -> str:
    os.lseek(descriptor, 0, os.SEEK_SET)
    return os.read(descriptor, 4 * LONGEST + 1).decode(errors="replace")
