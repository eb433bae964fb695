"""The stub model: it answers from a script and records every request."""

import itertools
import json
import threading
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Say:
    """A final answer. `tokens` is the size of context that the model reports."""

    text: str
    tokens: int = 1000


@dataclass
class Call:
    """A call of one of the host's tools."""

    tool: str
    arguments: dict | str
    tokens: int = 1000


@dataclass
class TooLong:
    """The error with which a provider refuses a request that does not fit the window."""


@dataclass
class Request:
    """What the host sent. Its `kind` is "step", "summary" or "side" (a title, say)."""

    kind: str
    body: dict

    @property
    def text(self):
        """Every string in the request, since hosts put injected text in many places."""
        return "\n".join(strings(self.body))


def strings(value):
    """The strings anywhere in a JSON value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from strings(part)


def server_events(events):
    """A stream of server-sent events, as a content type and a body."""
    named = (f"event: {event['type']}\n" if "type" in event else "" for event in events)
    data = (f"data: {json.dumps(event)}\n\n" for event in events)
    return "text/event-stream", "".join(map(str.__add__, named, data))


class Model:
    """Serves one API, given as a module with `kind(path, body)` and `reply(step, id, path)`.

    A step of the script is a Say, a Call, or a function from the Request to one of those. Once
    the script runs out the model says "Done.". Its summaries keep nothing, so whatever a request
    holds after a compaction was put there by the host or by a hook.
    """

    def __init__(self, api, listener):
        self.script, self.requests = deque(), []
        self.summary = "Some work was done."
        self.answers = {}  # a text, and the step for any request that holds it
        self._api, self._ids = api, itertools.count(1)
        self._server = _Server(listener.getsockname(), _Handler, bind_and_activate=False)
        self._server.socket.close()
        self._server.socket, self._server.model = listener, self
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    @property
    def steps(self):
        """The requests of the agent's own loop."""
        return [request for request in self.requests if request.kind == "step"]

    @property
    def after_compactions(self):
        """For each compaction, the first request of the agent's loop that followed it."""
        loop = [request for request in self.requests if request.kind != "side"]
        pairs = itertools.pairwise(loop)
        return [
            after for before, after in pairs if (before.kind, after.kind) == ("summary", "step")
        ]

    def answer(self, path, body):
        """The status, content type and body of the reply to one request."""
        request = Request(self._api.kind(path, body), body)
        self.requests.append(request)
        if fixed := [step for text, step in self.answers.items() if text in request.text]:
            step = fixed[0]
        elif request.kind == "summary":
            step = Say(self._api.SUMMARY.format(self.summary))
        elif request.kind == "step" and self.script:
            step = self.script.popleft()
        else:
            step = Say("Done.")
        step = step(request) if callable(step) else step
        if isinstance(step, TooLong):
            error = {"message": "context_length_exceeded", "type": "invalid_request_error"}
            return 400, "application/json", json.dumps({"error": error})
        identifier = f"stub{self._server.server_address[1]}n{next(self._ids)}"
        return 200, *self._api.reply(step, identifier, path)

    def close(self):
        """Stop serving."""
        self._server.shutdown()


class _Server(ThreadingHTTPServer):
    model: Model


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, content_type, reply = self.server.model.answer(self.path, body)
        try:
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(reply.encode())))
            self.end_headers()
            self.wfile.write(reply.encode())
        except ConnectionError:
            pass  # the test killed the host

    def log_message(self, *_):
        pass
