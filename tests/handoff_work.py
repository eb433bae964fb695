"""Scripted work that leaves a handoff."""

import os
import subprocess
import sys

from holdover.handoffs.refresh import handoff_of
from holdover.hosts.registry import load_host
from holdover.ingest.transcripts import read_transcript

GOAL = "Add a CSV exporter for invoices. It has to stream rows in batches of five hundred."
RULE = "Don't touch the schema until I say so."
STEP = "Escape embedded semicolons"
RUNNING = {"CLAUDE_PID": str(os.getpid())}


def gone():
    """The environment of a host whose process has exited."""
    with subprocess.Popen([sys.executable, "-S", "-c", ""]) as process:
        return {"CLAUDE_PID": str(process.pid)}


def todos(session, **statuses):
    listed = [{"content": text, "status": status} for text, status in statuses.items()]
    session.call("TodoWrite", {"todos": listed})


def work(sandbox, env=None, goal=GOAL, **options):
    """A session that has stopped with one todo open, and has not ended."""
    session = sandbox.session(env=env, **options)
    session.user(goal)
    session.user(RULE)
    session.edit("export.py")
    sandbox.write("export.py", "rows = []\n")
    todos(session, **{"Write the exporter": "completed", STEP: "pending"})
    session.stop("The exporter is begun.")
    return session


def thread_of(workspace, session):
    host = load_host("claude-code")
    return read_transcript(workspace, host, host.describe(str(session.path)))


def derived(workspace, session):
    record = handoff_of(thread_of(workspace, session))
    return record and record.fields
