"""Hooks run in this process, which is quick enough to run hundreds."""

import json
import os

from holdover.hook import alarm
from holdover.hook.response import Response

LONGEST_CONTEXT = 9_500  # bytes


def respond(host, signal):
    """The reply to a signal, which must be fit to print."""
    response = Response(host, signal, 60)
    try:
        reply = response.compose()
    finally:
        alarm.cancel()
        if response.moment:
            response.moment.workspace.close()
    assert len(reply.context.encode(errors="replace")) <= LONGEST_CONTEXT
    assert isinstance(json.loads(host.reply(signal, reply) or "{}"), dict)
    return reply


def fire(host, sandbox, event, session="one", **fields):
    """The reply to a well-formed payload."""
    payload = {"hook_event_name": event, "session_id": session, "cwd": str(sandbox.project)}
    return respond(host, host.parse(payload | fields, os.environ))


def assert_no_crash(sandbox):
    """Empties the log. Only an unexpected failure is logged with the lines that it came through."""
    log = sandbox.log()
    (sandbox.data / "logs" / "holdover.log").unlink(missing_ok=True)
    assert ".py:" not in log, log
