"""The records of Copilot CLI's `events.jsonl`, as events. Its subagents write to the same file."""

import re
from collections.abc import Iterator

from holdover.hosts import calls
from holdover.hosts.copilot.tools import call_event, split_shell_output
from holdover.hosts.payloads import JsonObject, field, table, total
from holdover.journal import events
from holdover.journal.events import Event, parse_time

_ADDITION = r'\n\nTool "[^"\n]+" \w+\. Additional guidance from postToolUse'  # a hook's text


def read_record(record: JsonObject, state: JsonObject) -> Iterator[Event]:
    """The events in one record."""
    reader = _READERS.get(field(record, "type"))
    if not reader or field(record, "agentId") != state.get("agent", ""):
        return
    for number, event in enumerate(reader(table(record, "data"), state)):
        event.at = parse_time(record.get("timestamp"))
        event.key = event.key or f"{record['id']} {number}"
        yield event


def _place(data: JsonObject, state: JsonObject) -> Iterator[Event]:
    if branch := field(table(data, "context") or data, "branch"):
        state["branch"] = branch
    return iter(())


def _usage(data: JsonObject, state: JsonObject) -> Iterator[Event]:
    if tokens := total(table(data, "usage"), "inputTokens"):
        state["tokens"] = state["last_tokens"] = tokens
    return iter(())


def _user(data: JsonObject, state: JsonObject) -> Iterator[Event]:
    source = field(data, "source") or "user"
    if data.get("isAutopilotContinuation"):
        kind = events.NOTICE
    elif source == "user":
        kind = events.TASK if state.get("agent") else events.PROMPT
    else:
        kind = events.TASK if source.startswith(("schedule-", "agent-")) else events.NOTICE
    yield Event(kind, field(data, "content"))


def _assistant(data: JsonObject, state: JsonObject) -> Iterator[Event]:
    if state.get("agent") or not data.get("parentToolCallId"):  # older subagents have no id
        yield Event(events.REASONING, field(data, "reasoningText"))
        yield Event(events.ANSWER, field(data, "content"), tokens=state.get("last_tokens", 0))


def _call(data: JsonObject, state: JsonObject) -> Iterator[Event]:
    call = call_event(field(data, "toolName"), data.get("arguments"), field(data, "mcpServerName"))
    call.key, call.tokens = field(data, "toolCallId"), state.get("last_tokens", 0)
    yield call


def _result(data: JsonObject, state: JsonObject) -> Iterator[Event]:
    key = field(data, "toolCallId")
    if not data.get("success"):
        error = table(data, "error")
        status = events.REFUSED if error.get("code") in ("denied", "rejected") else events.FAILED
        yield Event(events.RESULT, field(error, "message"), key=key, status=status)
        return
    text = re.split(_ADDITION, field(table(data, "result"), "content"), maxsplit=1)[0]
    output, shell, code = split_shell_output(text)
    running = state.setdefault("running", {})  # the call that started each shell
    if shell and not code and running.setdefault(shell, key) == key:
        return
    if code and shell in running:  # a later call has read how it ended
        yield calls.result(running.pop(shell), output, failed=code != "0")
        code = ""
    yield calls.result(key, output, failed=code not in ("", "0"))


def _resume(data: JsonObject, state: JsonObject) -> Iterator[Event]:
    state.pop("running", None)  # a new process numbers its shells from 0 again
    return _place(data, state)


def _permission(data: JsonObject, state: JsonObject) -> Iterator[Event]:
    if (result := table(data, "result")).get("kind") == "denied-interactively-by-user":
        yield Event(events.PROMPT, field(result, "feedback"), data={"via": "refusal"})


def _response(data: JsonObject, state: JsonObject) -> Iterator[Event]:
    if data.get("actor") != "human_response":
        return
    response = table(data, "response")
    if response.get("approved") and (plan := field(response, "planContent")):
        yield Event(events.CALL, plan, action=events.PLAN, status=events.OK, data={"tool": "plan"})
    yield Event(events.PROMPT, field(response, "feedback"))
    if question := calls.first_text(response, "question", "message"):
        answer = field(response, "answer") or ", ".join(
            map(str, table(response, "content").values())
        )
        yield Event(events.PROMPT, answer, data={"via": "answer", "regarding": question})


def _completion(data: JsonObject, state: JsonObject) -> Iterator[Event]:
    yield Event(events.ANSWER, field(data, "summary"))


def _compaction(data: JsonObject, state: JsonObject) -> Iterator[Event]:
    if data.get("success"):
        state["tokens"] = 0
        yield Event(events.COMPACTION, tokens=total(data, "preCompactionTokens"))
        yield Event(events.SUMMARY, field(data, "summaryContent"))


_READERS = {
    "session.start": _place,
    "session.resume": _resume,
    "session.context_changed": _place,
    "session.usage_record": _usage,
    "user.message": _user,
    "assistant.message": _assistant,
    "tool.execution_start": _call,
    "tool.execution_complete": _result,
    "permission.completed": _permission,
    "human_response.recorded": _response,
    "session.task_complete": _completion,
    "session.compaction_complete": _compaction,
}
