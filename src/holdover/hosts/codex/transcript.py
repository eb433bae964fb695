"""Parsing a Codex transcript (a rollout) into events, with what a fork or rewind inherits.

Speech is taken from the `event_msg` records, since Codex's own text also goes to the model in
the user's name. Older versions have a type for each; newer ones complete an `item`.
"""

import glob
import json
import os
from collections.abc import Iterator
from contextlib import suppress

from holdover.hosts import calls
from holdover.hosts.codex import tools
from holdover.hosts.payloads import JsonObject, field, table, total
from holdover.hosts.transcript_files import (
    open_transcript,
    parse_record,
    read_lines,
    unless_misshapen,
)
from holdover.hosts.wrappers import between
from holdover.journal import events
from holdover.journal.events import PROMPT, REWIND, Event, parse_time
from holdover.store.ids import stable_id

_INHERITED = 1_000_000  # bytes at the end of a parent that a fork takes whole, in a hook's time
_REMEMBERED = 30  # prompts that can be rolled back, and processes that can be waited for
_GOAL_CONTEXTS = ('<codex_internal_context source="goal"', "<goal_context>")
_NOTIFICATION = "<subagent_notification>"


def config_folder() -> str:
    """The folder of the user's configuration and rollouts."""
    return os.environ.get("CODEX_HOME") or os.path.expanduser(os.path.join("~", ".codex"))


def typed_words(prompt: str) -> str:
    """A prompt without the open files and tabs that the editor extension lists before it."""
    if prompt.startswith(("# Context from my IDE", "# Files mentioned by the user")):
        return prompt.rpartition("## My request for Codex:")[2].strip()
    return prompt


def may_hold_prompt(line: bytes) -> bool:
    """Whether a line of a rollout may be one of the user's messages."""
    return b'"user_message"' in line or b'"UserMessage"' in line or b'"thread_goal_' in line


def read_base(base: JsonObject, thread: str, state: JsonObject) -> Iterator[Event]:
    """What a thread inherits from another's rollout, or the rewind of what it left in its own."""
    name = f"rollout-*{glob.escape(base['thread_id'])}.jsonl"
    pattern = os.path.join(glob.escape(config_folder()), "*sessions", "**", name)
    paths = glob.glob(pattern, recursive=True) or glob.glob(f"{pattern}.zst", recursive=True)
    if not paths:
        return
    if thread in os.path.basename(paths[0]):
        yield from _rewind(paths[0], base["end_byte_offset"])
    elif not state.get("agent"):
        yield from _inherit(paths[0], base["end_byte_offset"], thread, state)


def read_record(record: JsonObject, state: JsonObject) -> Iterator[Event]:
    """The events in one record. Bookkeeping and unknown types have none."""
    body = table(record, "payload")
    if body.get("type") == "item_completed":
        body = body["item"]
    if body.get("type") == "task_started":
        state["inherited"] = _is_older(field(body, "turn_id"), state.get("agent", ""))
        if trigger := field(table(body, "turn_attribution"), "turn_trigger"):
            state["unattended"] = trigger.startswith("automation")
    if state.get("inherited"):
        return  # a subagent's rollout may begin with a copy of its parent's turns
    reader = _READERS.get(str(body.get("type") or record.get("type")))
    for event in reader(body, state) if reader else ():
        event.at = parse_time(record.get("timestamp"))
        if not event.key:
            origin = body.get("id") or body.get("call_id") or record.get("timestamp")
            event.key = f"{origin} {event.kind} {len(event.text)} {event.text[:200]}"
        if event.kind in (events.PROMPT, events.TASK) and not event.data:
            _remember_prompt(event, state)
        yield event


def _header(body: JsonObject, state: JsonObject) -> Iterator[Event]:
    state["branch"] = field(table(body, "git"), "branch")
    if field(body, "thread_source") in ("automation", "memory_consolidation"):
        state["unattended"] = True
    yield from ()


def _usage(body: JsonObject, state: JsonObject) -> Iterator[Event]:
    if usage := table(table(body, "info"), "last_token_usage"):
        state["tokens"] = state["last_tokens"] = total(usage, "total_tokens")
    yield from ()


def _prompt(body: JsonObject, state: JsonObject) -> Iterator[Event]:
    text = typed_words(calls.text_of(body.get("message") or body.get("content")))
    # Only the message that opens such a run is the program's. A person can reply in it.
    is_given = state.pop("unattended", False) or state.get("agent")
    yield Event(events.TASK if is_given else events.PROMPT, text)


def _goal_update(body: JsonObject, state: JsonObject) -> Iterator[Event]:
    goal = table(body, "goal")
    yield from _goal(field(goal, "objective"), field(goal, "status") or "cleared", state)


def _goal(objective: str, status: str, state: JsonObject) -> Iterator[Event]:
    """A goal is recorded when it changes. The user or the agent may have worded it."""
    current = [stable_id(objective) if objective else state.get("goal", [""])[0], status]
    if current != state.get("goal"):
        state["goal"] = current
        yield Event(events.TASK, objective or f"The goal is {status}.", data={"goal": status})


def _answer(body: JsonObject, state: JsonObject) -> Iterator[Event]:
    text = calls.text_of(body.get("message") or body.get("content") or body.get("text"))
    yield Event(events.ANSWER, text, tokens=state.get("last_tokens", 0))


def _reasoning(body: JsonObject, state: JsonObject) -> Iterator[Event]:
    yield Event(events.REASONING, calls.text_of(body.get("summary") or body.get("content")))


def _host_message(body: JsonObject, state: JsonObject) -> Iterator[Event]:
    text = calls.text_of(body.get("content")) if body.get("role") == "user" else ""
    if text.startswith(_NOTIFICATION):
        notice = json.JSONDecoder().raw_decode(text.removeprefix(_NOTIFICATION).lstrip())[0]
        about = calls.first_text(notice, "agent_path", "agent_id")
        yield Event(
            events.REPORT, field(table(notice, "status"), "completed"), data={"about": about}
        )
        yield from _agent_end(about, notice.get("status"), state)
    objective = between(text, "objective") if text.startswith(_GOAL_CONTEXTS) else ""
    # It is repeated in every turn, also in the one that winds the goal up.
    if objective and stable_id(objective) != state.get("goal", [""])[0]:
        yield from _goal(objective, "active", state)


def _agent_end(agent: str, status: object, state: JsonObject) -> Iterator[Event]:
    if status not in ("running", "pending_init") and (key := state.get("running", {}).get(agent)):
        report = field(status, "completed") if isinstance(status, dict) else ""
        yield _ended(calls.result(key, report, failed=False), state)


def _command_end(body: JsonObject, state: JsonObject) -> Iterator[Event]:
    """A command that outlives its call and is never waited for has its exit code only here."""
    if body["call_id"] in state.get("running", {}).values():
        output = calls.first_text(body, "aggregated_output", "stderr", "stdout")
        yield _ended(calls.result(body["call_id"], output, failed=body["exit_code"] != 0), state)


def _ended(result: Event, state: JsonObject) -> Event:
    """A result, marked as the last one if its call had gone on in the background."""
    running = state.get("running", {})
    if result.key in running.values():
        state["running"] = {name: key for name, key in running.items() if key != result.key}
        result.data["background"] = False
    return result


def _call(body: JsonObject, state: JsonObject) -> Iterator[Event]:
    arguments = json.loads(body["arguments"] or "{}") if "arguments" in body else body
    if body["name"] == "write_stdin":  # what it learns belongs to the command that it waits for
        running = state.get("running", {}).get(str(arguments.get("session_id")))
        _note(state, "waiting", body["call_id"], running or "")
        return
    if body["name"] == "close_agent":
        yield from _agent_end(calls.first_text(arguments, "target", "id"), "closed", state)
    elif body["name"] == "update_goal" and (status := field(arguments, "status")):
        yield from _goal("", status, state)
    if "arguments" not in body:
        arguments = {"input": body.get("input")}
    call = tools.call_event(body["name"], arguments, field(body, "namespace"))
    call.key, call.tokens = body["call_id"], state.get("last_tokens", 0)
    yield call


def _output(body: JsonObject, state: JsonObject) -> Iterator[Event]:
    key = state.get("waiting", {}).pop(body["call_id"], "") or body["call_id"]
    output = calls.text_of(body.get("output"))
    if process := tools.running_process(output):
        _note(state, "running", process, key)
        yield Event(events.RESULT, key=key, status=events.OK, data={"background": True})
        return
    yield _ended(tools.result_event(key, output), state)
    if agent := tools.started_agent(output):
        _note(state, "running", agent, key)
    elif output.startswith('{"status":{') and '"timed_out"' in output:
        for agent, status in json.loads(output)["status"].items():
            yield from _agent_end(agent, status, state)
    if output.startswith('{"answers":{'):
        for question, reply in json.loads(output)["answers"].items():
            words = "; ".join(reply.get("answers", ()))
            data = {"via": "answer", "regarding": question}
            yield Event(events.PROMPT, words, key=f"{key} {question}", data=data)


def _finished_call(item: JsonObject, state: JsonObject) -> Iterator[Event]:
    """A call that the model made from a script, or never waited for, shows only here."""
    if item.get("source") == "user_shell":
        return
    if item["type"] == "CommandExecution":
        call = tools.call_event("exec_command", item)
    elif item["type"] == "FileChange":
        call = calls.edit_call("apply_patch", [(path, "", "") for path in item["changes"]])
    else:
        call = calls.other_call(item["tool"], item.get("arguments"), item["server"])
    call.key, call.tokens = item["id"], state.get("last_tokens", 0)
    yield call
    output = calls.first_text(item, "aggregated_output", "stderr", "stdout", "error")
    output = output or calls.text_of(table(item, "result").get("content"))
    failed = bool(item.get("exit_code")) or item.get("status") != "completed"
    ending = calls.result(call.key, output, failed=failed)
    if item.get("status") == "declined":
        ending.status = events.REFUSED
    yield _ended(ending, state)


def _compaction(body: JsonObject, state: JsonObject) -> Iterator[Event]:
    yield Event(events.COMPACTION, tokens=state.pop("last_tokens", 0))
    state["tokens"] = 0
    # Its first line is the same every time. A summary made by the server cannot be read.
    yield Event(events.SUMMARY, field(body, "message").split("\n", 1)[-1])


def _rollback(body: JsonObject, state: JsonObject) -> Iterator[Event]:
    prompts = state.get("prompts", [])
    kept = max(0, len(prompts) - int(body["num_turns"]))
    for key in prompts[kept:][:1]:
        yield Event(events.REWIND, key=key)
    del prompts[kept:]


_READERS = {
    "session_meta": _header,
    "token_count": _usage,
    **dict.fromkeys(("user_message", "UserMessage"), _prompt),
    **dict.fromkeys(("agent_message", "AgentMessage", "Plan"), _answer),
    "reasoning": _reasoning,
    "message": _host_message,
    **dict.fromkeys(("thread_goal_updated", "thread_goal_cleared"), _goal_update),
    "exec_command_end": _command_end,
    **dict.fromkeys(("function_call", "custom_tool_call"), _call),
    **dict.fromkeys(("function_call_output", "custom_tool_call_output"), _output),
    **dict.fromkeys(("CommandExecution", "FileChange", "McpToolCall"), _finished_call),
    "compacted": _compaction,
    "thread_rolled_back": _rollback,
}


def _rewind(path: str, start: int) -> Iterator[Event]:
    for _, line in _lines(path, start):
        for event in _events(line, {}) if may_hold_prompt(line) else ():
            if event.kind == PROMPT:
                yield Event(REWIND, key=event.key)
                return


def _inherit(path: str, end: int, thread: str, state: JsonObject) -> Iterator[Event]:
    """All of the parent's prompts, and the last part of its work."""
    for start, line in _lines(path, 0):
        if start >= end:
            return
        header = (parse_record(line) or {}).get("payload", {}) if start == 0 else {}
        if header.get("history_base"):
            yield from read_base(header["history_base"], thread, state)
        elif start >= end - _INHERITED or may_hold_prompt(line):
            yield from _events(line, state)


def _lines(path: str, start: int) -> Iterator[tuple[int, bytes]]:
    # Damage to another thread's rollout must not hold up this one.
    with suppress(OSError), open_transcript(path) as file:
        yield from ((at, line) for at, _, line in read_lines(file, start) if line)


def _events(line: bytes, state: JsonObject) -> list[Event]:
    return unless_misshapen(read_record, parse_record(line), state)


def _is_older(one: str, other: str) -> bool:
    """Codex's ids are UUIDs of version 7, which begin with their time."""
    return one[14:15] == other[14:15] == "7" and one[:13] < other[:13]


def _remember_prompt(prompt: Event, state: JsonObject) -> None:
    prompt.key = stable_id(prompt.key)  # the state is saved as it is, so it may hold no words
    state["prompts"] = [*state.get("prompts", ())[-_REMEMBERED:], prompt.key]


def _note(state: JsonObject, name: str, key: str, value: str) -> None:
    state[name] = dict([*state.get(name, {}).items(), (key, value)][-_REMEMBERED:])
