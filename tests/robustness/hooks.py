"""Hooks run in this process, which is quick enough to run hundreds."""

import json
import os

from holdover.hook import alarm
from holdover.hook.respond import Response, open_context
from holdover.hosts.hook_events import Reply

LONGEST_CONTEXT = 9_500  # bytes


def respond(host, hook_event):
    """The reply to an event, which must be fit to print."""
    ctx = open_context(host, hook_event)
    if not ctx:
        return Reply()
    ctx.extend(60)
    with ctx.workspace:
        try:
            reply = Response(ctx).compose()
        finally:
            alarm.cancel()
    assert len(reply.context.encode(errors="replace")) <= LONGEST_CONTEXT
    assert isinstance(json.loads(host.reply(hook_event, reply) or "{}"), dict)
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
