"""Correcting stored prompts that no person typed, such as those that earlier releases kept.

No event is deleted: one changes its kind, or keeps its former text in data["original"].
"""

import json
import os
from collections.abc import Callable, Iterator

from holdover.hosts import speaker
from holdover.hosts.base import Host
from holdover.hosts.registry import HOSTS, load_host
from holdover.hosts.transcript_files import parse_record, read_lines, unless_misshapen
from holdover.journal import events as kinds
from holdover.journal import marks, table
from holdover.journal.events import Event
from holdover.journal.pauses import Pauses
from holdover.journal.recorder import Recorder
from holdover.journal.redaction import redact_all, redact_bounded
from holdover.journal.threads import Thread, load_threads
from holdover.search.index import read_state, write_state
from holdover.store.database import Transaction
from holdover.store.ids import stable_id
from holdover.store.workspace import Workspace
from holdover.text.rules import gives_or_lifts_instruction

_CHECKED = "speakers"  # in `index_state`: the last event whose speaker was checked
_SCHEDULING_CALLS = 500


def index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Check the prompts that were stored since the last time."""
    db = workspace.db
    done, last = read_state(db, _CHECKED, -1), table.last_seq(db)
    new = "id IN (SELECT thread FROM events WHERE seq > ? AND kind IN ('prompt', 'task'))"
    # What a program gives through the Python class has the roles that it says.
    threads = [thread for thread in load_threads(db, new, done) if thread.host in HOSTS]
    for number, thread in enumerate(threads, 1):
        progress(f"Checking who said what: {number:,} of {len(threads):,}")
        if thread.agent:
            _unindex_warm_up(thread)
            continue
        # Later events were recorded from the transcript's fields to begin with.
        read = [] if done >= 0 else list(_said(load_host(thread.host), thread))
        with Transaction(db):
            changes = db.total_changes
            _correct(workspace, thread, done, read)
            if db.total_changes > changes:
                marks.write_mark(thread, marks.DERIVED, "")  # its handoff is out of date
    write_state(db, _CHECKED, last)
    return {}


def _correct(workspace: Workspace, thread: Thread, done: int, read: list[Event]) -> None:
    recorder = Recorder(thread, Pauses(workspace.home, workspace.project_id, thread.session))
    for event in read:
        if event.kind != kinds.PROMPT:
            recorder.disown(event)
    typed = {stable_id(event.key): event for event in read if event.kind == kinds.PROMPT}
    condition = "thread = ? AND kind = 'prompt' AND state != 'purged' AND seq > ?"
    scheduled = _scheduled(thread)
    for prompt in table.load_events(thread.db, condition, thread.id, done):
        if prompt.data.get("origin") == speaker.HUMAN:
            continue
        if said := typed.get(prompt.key):
            said.text, said.data = redact_bounded(said.text).strip(), redact_all(said.data)
            _rewrite(thread, prompt, speaker.attribute(said))
        elif prompt.position > scheduled.get(prompt.text, prompt.position):
            _rewrite(thread, prompt, [Event(kinds.TASK, prompt.text)])
        elif _imitates_refusal(thread, prompt):
            _rewrite(thread, prompt, [Event(kinds.NOTICE, prompt.text)])
        else:
            said = Event(kinds.PROMPT, prompt.text, data=prompt.data)
            _rewrite(thread, prompt, speaker.attribute(said))


def _said(host: Host, thread: Thread) -> Iterator[Event]:
    """The messages in the user's slot, if the transcript is still there."""
    if not os.path.isfile(thread.transcript) or not thread.transcript.endswith(".jsonl"):
        return
    state = {"agent": ""}
    try:
        with open(thread.transcript, "rb") as file:
            for _, _, line in read_lines(file, 0):
                if line and (record := parse_record(line)):
                    said = unless_misshapen(host.read, record, state)
                    yield from (one for one in said if one.kind in (kinds.PROMPT, *kinds.NOT_TYPED))
    except OSError:
        return


def _scheduled(thread: Thread) -> dict[str, int]:
    """The prompts that the agent gave to a tool, each with the position of the first such call."""
    found = {}
    for call in reversed(thread.actions(kinds.OTHER, _SCHEDULING_CALLS)):
        arguments = parse_record(call.text.encode()) or {}
        if isinstance(arguments.get("prompt"), str):
            found[arguments["prompt"].strip()] = call.position
    return found


def _imitates_refusal(thread: Thread, prompt: Event) -> bool:
    """Whether only the text of an outside tool's result says that the person wrote this."""
    if prompt.data.get("via") != "refusal":
        return False
    calls = thread.latest(kinds.CALL, 10, before=prompt.position)
    sources = [call for call in calls if prompt.text[:100] in call.output]
    return any("server" in call.data or call.action == kinds.FETCH for call in sources)


def _rewrite(thread: Thread, prompt: Event, parts: list[Event]) -> None:
    first, *added = parts
    if first.kind == kinds.PROMPT:
        first.action = _action(first)
    if (first.kind, first.text, first.action) == (prompt.kind, prompt.text, prompt.action):
        return
    data = prompt.data | first.data
    if first.text != prompt.text:
        data["original"] = prompt.text
    columns = {"kind": first.kind, "action": first.action, "status": first.status}
    table.update(thread.db, prompt.seq, text=first.text, data=json.dumps(data), **columns)
    for event in added:
        event.id = event.key = stable_id(speaker.addition_key(prompt.key or prompt.id))
        event.at, event.position, event.action = prompt.at, prompt.position + 1, _action(event)
        event.state, event.copy = prompt.state, prompt.copy
        table.insert(thread.db, thread.id, event)


def _action(prompt: Event) -> str:
    return kinds.DIRECTIVE if gives_or_lifts_instruction(prompt.text) else ""


def _unindex_warm_up(thread: Thread) -> None:
    if [task.text for task in thread.first(kinds.TASK, 2)] == [speaker.WARM_UP]:
        answers = thread.latest(kinds.ANSWER, 100)
        with Transaction(thread.db):
            for answer in answers:
                table.update(thread.db, answer.seq, kind=kinds.NOTICE)
