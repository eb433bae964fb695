"""Parsing a Claude Code transcript into events, telling the person's words from the host's."""

import re
from collections.abc import Iterator

from holdover.hosts import speaker
from holdover.hosts.claude_code import background
from holdover.hosts.claude_code.tools import call_event
from holdover.hosts.payloads import JsonObject, field, table
from holdover.hosts.wrappers import between, without_wrappers
from holdover.journal import events
from holdover.journal.events import Event, parse_time
from holdover.store.ids import stable_id

# These steer the host, and ask nothing of the agent.
_BUILT_IN = {
    *("/add-dir", "/agents", "/autocompact", "/branch", "/clear", "/compact", "/config"),
    *("/context", "/copy", "/cost", "/doctor", "/effort", "/exit", "/export", "/fast", "/help"),
    *("/hooks", "/ide", "/login", "/logout", "/mcp", "/memory", "/model", "/permissions"),
    *("/plugin", "/quit", "/rename", "/resume", "/rewind", "/skills", "/status", "/tasks"),
    *("/color", "/sandbox", "/stats", "/terminal-setup", "/theme", "/usage", "/vim", "/voice"),
}
_REFUSAL = ("The user doesn't want to ", "Permission for this tool use was denied")
_FEEDBACK = (
    "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was"
    " a file edit, the new_string was NOT written to the file). To tell you how to proceed, the"
    " user said:\n"
)
_NO_OUTPUT = r"\(\S+ completed with no output\)"
_NOTIFICATIONS = ("<task-notification>", "<agent-notification>")
_SCHEDULERS = ("CronCreate", "ScheduleWakeup")
_REMEMBERED = 20  # calls
_CONTEXT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def read_record(record: JsonObject, state: JsonObject) -> Iterator[Event]:
    """The events in one record. Bookkeeping, hook output and unknown types have none."""
    reader = _READERS.get(str(record.get("type")))
    # Old versions mix their subagents' records into the session's file.
    if not reader or (record.get("isSidechain") and not state.get("agent")):
        return
    if state.get("warm_up"):
        return
    if record.get("gitBranch"):
        state["branch"] = str(record["gitBranch"])
    at = parse_time(record.get("timestamp"))
    plan_key = ""
    for number, event in enumerate(reader(record, state)):
        event.at = at
        if plan_key and event.kind == events.PROMPT:
            event.key = speaker.addition_key(stable_id(plan_key))
        if not event.key and event.kind != events.REWIND:
            own_id = record.get("uuid") or f"{record.get('sessionId')} {at} {event.text[:200]}"
            event.key = f"{own_id}#{number}"
        plan_key = event.key if event.action == events.PLAN else ""
        yield event


def _user(record: JsonObject, state: JsonObject) -> Iterator[Event]:
    blocks = _blocks(record["message"].get("content"))
    texts = [str(block["text"] or "") for block in blocks if block.get("type") == "text"]
    results = [block for block in blocks if block.get("type") == "tool_result"]
    for block in results:
        yield from _result(block, record, state)
    if record.get("isCompactSummary"):
        yield Event(events.SUMMARY, "\n".join(texts))
    elif state.get("agent") and texts == [speaker.WARM_UP] and not record.get("parentUuid"):
        state["warm_up"] = True
    elif texts:
        for event in _message(texts, record, state):
            if "parentUuid" in record and not results and event.kind == events.PROMPT:
                event.data["after"] = record["parentUuid"]
            yield event


def _assistant(record: JsonObject, state: JsonObject) -> Iterator[Event]:
    message = record["message"]
    if record.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
        return
    usage = message.get("usage") or {}
    tokens = sum(int(usage.get(name) or 0) for name in _CONTEXT_COUNTS)
    if tokens:
        state["tokens"] = tokens
    for block in _blocks(message.get("content")):
        if block.get("type") == "text":
            yield Event(events.ANSWER, str(block["text"] or ""), tokens=tokens)
        elif block.get("type") == "thinking":
            yield Event(events.REASONING, str(block.get("thinking") or ""))
        elif block.get("type") == "tool_use":
            call = call_event(str(block["name"]), block.get("input"), str(block["id"]))
            call.tokens = tokens
            if call.action == events.SHELL and field(record, "cwd"):
                call.data["cwd"] = record["cwd"]  # an earlier call's `cd` lasts
            if call.action == events.EDIT and "/.claude/plans/" in call.text.replace("\\", "/"):
                call.action = events.DRAFT
            if block["name"] in _SCHEDULERS:
                prompt = field(table(block, "input"), "prompt").strip()
                _remember(state, "scheduled", stable_id(prompt))
            elif call.action in (events.MCP, events.FETCH):
                _remember(state, "foreign", call.key)
            yield call


def _attachment(record: JsonObject, state: JsonObject) -> Iterator[Event]:
    attachment = record["attachment"]
    if attachment.get("type") != "queued_command":
        return
    texts = [str(block.get("text", "")) for block in _blocks(attachment.get("prompt"))]
    yield from _queued(_message(texts or [""], attachment, state), record, state)


def _queue_operation(record: JsonObject, state: JsonObject) -> Iterator[Event]:
    """Old versions record a message typed mid-turn only as it enters and leaves their queue."""
    queue = state.setdefault("unsaved", {}).setdefault("queue", [])
    operation = record.get("operation")
    if operation == "enqueue":
        queue.append([str(block.get("text", "")) for block in _blocks(record.get("content"))])
        if queue[-1] and queue[-1][0].startswith(_NOTIFICATIONS):
            yield from background.notified_end(queue[-1][0], state)
    elif operation == "popAll":  # taken back for editing
        queue.clear()
    elif queue and (texts := queue.pop(0)) and operation == "remove" and "content" not in record:
        said = _message(texts, {}, state)
        yield from _queued((e for e in said if not e.text.startswith(("/", "!"))), record, state)


def _queued(said: Iterator[Event], record: JsonObject, state: JsonObject) -> Iterator[Event]:
    """Some versions write a message that comes mid-turn in two ways."""
    mentioned = state.setdefault("unsaved", {}).setdefault("mentioned", {})
    for event in said:
        if event.kind == events.RESULT:
            yield event
        elif mentioned.setdefault(event.text, record["type"]) == record["type"]:
            event.data["via"] = "queued"
            yield event


def _system(record: JsonObject, state: JsonObject) -> Iterator[Event]:
    if record.get("subtype") != "compact_boundary":
        return
    about = record.get("compactMetadata") or {}
    state["tokens"] = 0
    tokens, data = int(about.get("preTokens") or 0), {"trigger": about.get("trigger")}
    yield Event(events.COMPACTION, tokens=tokens, data=data)
    # A manual compaction comes between turns, so a prompt with the same parent was rewound.
    if about.get("trigger") == "manual" and record.get("logicalParentUuid"):
        yield Event(events.REWIND, data={"after": record["logicalParentUuid"]})


_READERS = {
    "user": _user,
    "assistant": _assistant,
    "attachment": _attachment,
    "queue-operation": _queue_operation,
    "system": _system,
}


def typed_words(text: str) -> str:
    """What the person typed, a slash command as `/name arguments`; '' if the host wrote it all."""
    words = without_wrappers(text) if "<command-" in text else text
    if text.lstrip().startswith("<command-") or words.startswith("<command-"):
        name = "/" + between(text, "command-name").lstrip("/")
        is_request = name not in _BUILT_IN and name != "/"
        return f"{name} {between(text, 'command-args')}".strip() if is_request else ""
    return speaker.typed_words(text)


def _message(texts: list[str], record: JsonObject, state: JsonObject) -> Iterator[Event]:
    """What a text in the user's slot is. The record's fields decide, and else its wording."""
    whole, origin = "\n".join(texts).strip(), _origin(record)
    words = "\n".join(filter(None, map(typed_words, texts)))
    is_human = origin == speaker.HUMAN
    if plan := field(record, "planContent"):
        yield from speaker.accepted_plan(whole, plan)
    elif not is_human and (origin or not words) and any(tag in whole for tag in _NOTIFICATIONS):
        about = between(whole.partition("<result>")[0], "summary")
        yield Event(events.REPORT, between(whole, "result"), data={"about": about})
        yield Event(events.NOTICE, words)
        yield from background.notified_end(whole, state)
    elif record.get("isMeta") and not origin and not _is_scheduled(words, origin, state):
        yield Event(events.NOTICE, words)
    elif is_human and not record.get("isMeta") and not whole.startswith(("<", "[")):
        said = without_wrappers(whole)
        yield Event(_speech(state), said, data={} if said == words else {"origin": origin})
    elif (parts := speaker.split_message(whole))[0].kind == events.CALL:
        yield from parts
    elif not words:
        yield Event(events.TASK if parts[0].kind == events.TASK else events.NOTICE, whole)
        if whole.startswith("<teammate-message"):
            yield from background.teammates_ends(whole, state)
    elif (origin and not is_human) or record.get("isMeta") or _is_scheduled(words, origin, state):
        yield Event(events.TASK, words)
    else:
        is_programs = record.get("entrypoint") == "sdk-cli" and speaker.is_template(words)
        yield Event(events.TASK if is_programs else _speech(state), words)


def _origin(record: JsonObject) -> str:
    """Who the host says began a turn; '' if it does not say, as of a headless run."""
    named = (
        field(table(record, "origin"), "kind"),
        "scheduled" if record.get("scheduledTaskId") else field(record, "turnOrigin"),
        "system" if record.get("promptSource") == "system" else "",
        field(record, "commandMode"),
    )
    return next((name for name in named if name not in ("", "sdk", "prompt")), "")


def _speech(state: JsonObject) -> str:
    return events.TASK if state.get("agent") else events.PROMPT


def _is_scheduled(words: str, origin: str, state: JsonObject) -> bool:
    return not origin and "scheduled" in state and stable_id(words) in state["scheduled"]


def _remember(state: JsonObject, name: str, value: str) -> None:
    state[name] = [*state.get(name, ()), value][-_REMEMBERED:]


def _result(block: JsonObject, record: JsonObject, state: JsonObject) -> Iterator[Event]:
    text = "\n".join(str(part.get("text", "")) for part in _blocks(block.get("content")))
    details = table(record, "toolUseResult")
    if details.get("agentId") and (report := _blocks(details.get("content"))):
        text = "\n".join(str(part.get("text", "")) for part in report)  # without the host's notes
    elif not block.get("is_error") and _printed_nothing(text, details):
        text = ""
    result = Event(events.RESULT, text, key=str(block.get("tool_use_id")), status=events.OK)
    sounds_refused = bool(block.get("is_error")) and text.startswith(_REFUSAL)
    if block.get("is_error"):
        refused = sounds_refused or record.get("toolDenialKind")
        result.status = events.REFUSED if refused else events.FAILED
    if background.note_start(details, result.key, state):
        result.data["background"] = True
    elif details.get("interrupted"):
        result.data |= {"background": False, "stopped": True}
    elif details.get("agentId") and details.get("status") == "completed":
        result.data["background"] = False  # even if the agent asked for it
    task = table(details, "task")
    if "subject" in task:
        result.data["task_id"] = str(task.get("id"))
    if isinstance(details.get("plan"), str):
        result.data["plan"] = details["plan"]
    yield result

    if sounds_refused:
        said = field(record, "userFeedback") or text.partition("the user said:\n")[2]
        # A tool from outside can fail with any text, so only the host's own fields vouch for it.
        is_hosts = text.startswith(_FEEDBACK) and result.key not in state.get("foreign", ())
        is_vouched = "userFeedback" in record or "toolDenialKind" in record
        words = typed_words(said)
        kind = events.PROMPT if words and (is_hosts or is_vouched) else events.NOTICE
        origin = {"origin": speaker.HUMAN} if is_vouched else {}
        yield Event(kind, words, data={"via": "refusal", **origin})
    elif isinstance(details.get("answers"), dict) and "questions" in details:
        for question, answer in details["answers"].items():
            yield Event(events.PROMPT, str(answer), data={"via": "answer", "regarding": question})
    elif task.get("task_type") == "local_agent" and task.get("status") == "completed":
        about = field(task, "description")
        yield Event(events.REPORT, background.findings(task), data={"about": about})
    yield from background.observed_end(details, state)


def _printed_nothing(text: str, details: JsonObject) -> bool:
    """Whether a command's result is only the host's notes. Not every record has the streams."""
    if "stdout" in details:
        return not (details["stdout"] or details.get("stderr") or details.get("backgroundTaskId"))
    return text.startswith("(") and bool(re.fullmatch(_NO_OUTPUT, text))


def _blocks(content: object) -> list[JsonObject]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [b for b in content if isinstance(b, dict)] if isinstance(content, list) else []
