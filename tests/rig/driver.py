"""What the drivers of all hosts share: the network, the model, and the processes."""

import contextlib
import itertools
import json
import os
import queue
import signal
import subprocess
import tempfile
import threading
from pathlib import Path

from tests.rig import install
from tests.rig.model import Model
from tests.rig.network import Network

PATIENCE = 120  # seconds; only a hung host waits this long


class Driver:
    """A host in a throwaway home. Use it in a `with` block, which ends all that it started.

    `env` is the host's whole environment, but for HOME and what points it at the stub.
    """

    def __init__(self, name, api, home, project, env):
        self.program = install.program(name)
        self.home, self.project = Path(home), Path(project)
        self._cleanup = contextlib.ExitStack()
        self.network = self._cleanup.enter_context(contextlib.closing(Network()))
        self.model = Model(api, self.network.listener)
        self._cleanup.callback(self.model.close)
        path = os.pathsep.join([install.node_folder(), env.get("PATH", os.defpath)])
        self.env = {**env, "HOME": str(home), "PATH": path, "PWD": str(project)}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def start(self, *arguments):
        """Start the host, to talk to it in lines of JSON."""
        process = Process([*self.network.enter, self.program, *arguments], self.project, self.env)
        self._cleanup.callback(process.kill)
        return process

    def run(self, *arguments):
        """Run one of the host's commands to its end, and return its output."""
        process = self.start(*arguments)
        output = process.finish()
        assert process.status == 0, f"{arguments} failed:\n{output}\n{process.errors}"
        return output

    @contextlib.contextmanager
    def playing(self, steps):
        """Have the model play these steps. Yields a list that ends up with the requests made."""
        seen, requests = len(self.model.steps), []
        self.model.script.extend(steps)
        yield requests
        assert not self.model.script, f"the host never asked for {list(self.model.script)}"
        requests.extend(self.model.steps[seen:])


class Process:
    """A running host, in a process group of its own."""

    def __init__(self, command, folder, env):
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (closed by kill)
        self._child = subprocess.Popen(
            command,
            cwd=folder,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            encoding="utf-8",
            start_new_session=True,
        )
        self._lines, self._ids = queue.Queue(), itertools.count(1)
        threading.Thread(target=self._read, daemon=True).start()

    @property
    def status(self):
        """The exit status, or None while it runs."""
        return self._child.poll()

    @property
    def errors(self):
        """What the host has written to stderr."""
        return os.pread(self._errors.fileno(), 100_000, 0).decode(errors="replace")

    def send(self, message):
        """Write one line of JSON."""
        print(json.dumps(message), file=self._child.stdin, flush=True)

    def call(self, method, **params):
        """Make a JSON-RPC call, and return its result."""
        number = next(self._ids)
        self.send({"jsonrpc": "2.0", "id": number, "method": method, "params": params})
        reply = self.until(lambda message: message.get("id") == number and "method" not in message)
        assert "result" in reply, reply
        return reply["result"]

    def until(self, wanted):
        """Read lines of JSON, and return the first that is wanted."""
        for line in self._output():
            if wanted(message := json.loads(line)):
                return message
        raise AssertionError(f"the host ended early:\n{self.errors}")

    def finish(self):
        """Close the host's input, wait for its end, and return the rest of its output."""
        self._child.stdin.close()
        output = "".join(self._output())
        self._child.wait(PATIENCE)
        return output

    def kill(self, group=True):
        """End the host at once; with `group`, its hooks and servers too."""
        if self.status is None:
            (os.killpg if group else os.kill)(self._child.pid, signal.SIGKILL)
        self._child.wait()
        self._child.stdin.close()
        self._errors.close()

    def _read(self):
        with self._child.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put(None)

    def _output(self):
        try:
            yield from iter(lambda: self._lines.get(timeout=PATIENCE), None)
        except queue.Empty:
            raise AssertionError(f"the host hangs:\n{self.errors}") from None
