"""Parsing a Claude Code transcript into events, telling the person's words from the host's."""

from collections.abc import Iterator

from holdover.hosts.claude_code.tools import call_event
from holdover.hosts.payloads import JsonObject
from holdover.journal import events
from holdover.journal.events import Event, parse_time

_HOST_OPENINGS = (
    *("<command-", "<local-command-", "<bash-", "<task-notification", "<teammate-message"),
    *("<user-prompt-submit-hook", "<session-start-hook", "<agent-notification", "<tick"),
    *("<channel ", "[Request interrupted", "Caveat: The messages below", "Stop hook feedback:"),
    "This session is being continued from a previous conversation",
)
# The host puts these before or after typed text, in the same message.
_WRAPPERS = ("system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics")
# These steer the host, and ask nothing of the agent.
_BUILT_IN = {
    *("/add-dir", "/agents", "/autocompact", "/branch", "/clear", "/compact", "/config"),
    *("/context", "/copy", "/cost", "/doctor", "/effort", "/exit", "/export", "/fast", "/help"),
    *("/hooks", "/ide", "/login", "/logout", "/mcp", "/memory", "/model", "/permissions"),
    *("/plugin", "/quit", "/rename", "/resume", "/rewind", "/skills", "/status", "/tasks"),
    *("/theme", "/usage"),
}


_REFUSAL = ("The user doesn't want to ", "Permission for this tool use was denied")
_CONTEXT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def read_record(record: JsonObject, state: JsonObject) -> Iterator[Event]:
    """The events in one record. Bookkeeping, hook output and unknown types have none."""
    reader = _READERS.get(str(record.get("type")))
    # Old versions mix their subagents' records into the session's file.
    if not reader or (record.get("isSidechain") and not state.get("agent")):
        return
    if record.get("gitBranch"):
        state["branch"] = str(record["gitBranch"])
    at = parse_time(record.get("timestamp"))
    for number, event in enumerate(reader(record, state)):
        event.at = at
        if not event.key and event.kind != events.REWIND:
            own_id = record.get("uuid") or f"{record.get('sessionId')} {at} {event.text[:200]}"
            event.key = f"{own_id}#{number}"
        yield event


def _user(record: JsonObject, state: JsonObject) -> Iterator[Event]:
    blocks = _blocks(record["message"].get("content"))
    texts = [str(block["text"] or "") for block in blocks if block.get("type") == "text"]
    results = [block for block in blocks if block.get("type") == "tool_result"]
    for block in results:
        yield from _result(block, record)
    if record.get("isCompactSummary"):
        yield Event(events.SUMMARY, "\n".join(texts))
    elif texts and not record.get("isMeta"):
        for event in _message(texts, record.get("origin"), state):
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
            if call.action == events.EDIT and "/.claude/plans/" in call.text.replace("\\", "/"):
                call.action = events.DRAFT
            yield call


def _attachment(record: JsonObject, state: JsonObject) -> Iterator[Event]:
    attachment = record["attachment"]
    if attachment.get("type") != "queued_command" or attachment.get("isMeta"):
        return
    texts = [str(block.get("text", "")) for block in _blocks(attachment.get("prompt"))]
    is_typed = attachment.get("commandMode", "prompt") == "prompt"
    for event in _message(texts or [""], attachment.get("origin"), state):
        if (is_typed or event.kind == events.REPORT) and _is_first_mention(event, record, state):
            event.data["via"] = "queued"
            yield event


def _queue_operation(record: JsonObject, state: JsonObject) -> Iterator[Event]:
    """Old versions record a message typed mid-turn only as it enters and leaves their queue."""
    queue = state.setdefault("unsaved", {}).setdefault("queue", [])
    operation = record.get("operation")
    if operation == "enqueue":
        queue.append([str(block.get("text", "")) for block in _blocks(record.get("content"))])
    elif operation == "popAll":  # taken back for editing
        queue.clear()
    elif queue and (texts := queue.pop(0)) and operation == "remove" and "content" not in record:
        for event in _message(texts, None, state):
            is_command = event.text.startswith(("/", "!"))
            if not is_command and _is_first_mention(event, record, state):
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
    text = text.strip()
    for tag in _WRAPPERS:
        opening, closing = f"<{tag}>", f"</{tag}>"
        while text.startswith(opening) and closing in text:
            text = text.partition(closing)[2].strip()
        while text.endswith(closing) and opening in text:
            text = text.rpartition(opening)[0].strip()
    if text.startswith("<command-"):
        name = "/" + between(text, "command-name").lstrip("/")
        is_request = name not in _BUILT_IN and name != "/"
        return f"{name} {between(text, 'command-args')}".strip() if is_request else ""
    return "" if text.startswith(_HOST_OPENINGS) else text


def between(text: str, tag: str) -> str:
    """The content of an element, or '' if there is none."""
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].strip()


def _message(texts: list[str], origin: object, state: JsonObject) -> Iterator[Event]:
    if texts[0].lstrip().startswith("<task-notification>"):
        about = between(texts[0], "summary")
        yield Event(events.REPORT, between(texts[0], "result"), data={"about": about})
    elif words := "\n".join(filter(None, map(typed_words, texts))):
        if state.get("agent"):
            yield Event(events.TASK, words)
        elif not isinstance(origin, dict) or origin.get("kind", "human") == "human":
            yield Event(events.PROMPT, words)


def _result(block: JsonObject, record: JsonObject) -> Iterator[Event]:
    text = "\n".join(str(part.get("text", "")) for part in _blocks(block.get("content")))
    details = record["toolUseResult"] if isinstance(record.get("toolUseResult"), dict) else {}
    if details.get("agentId") and (report := _blocks(details.get("content"))):
        text = "\n".join(str(part.get("text", "")) for part in report)  # without the host's notes
    result = Event(events.RESULT, text, key=str(block.get("tool_use_id")), status=events.OK)
    if block.get("is_error"):
        refused = text.startswith(_REFUSAL) or record.get("toolDenialKind")
        result.status = events.REFUSED if refused else events.FAILED
    if details.get("backgroundTaskId") or details.get("isAsync") or details.get("interrupted"):
        result.data["background"] = True
    task = details["task"] if isinstance(details.get("task"), dict) else {}
    if "subject" in task:
        result.data["task_id"] = str(task.get("id"))
    if isinstance(details.get("plan"), str):
        result.data["plan"] = details["plan"]
    yield result

    if block.get("is_error") and text.startswith(_REFUSAL):
        said = record.get("userFeedback") or text.partition("the user said:\n")[2]
        yield Event(events.PROMPT, typed_words(str(said)), data={"via": "refusal"})
    elif isinstance(details.get("answers"), dict) and "questions" in details:
        for question, answer in details["answers"].items():
            yield Event(events.PROMPT, str(answer), data={"via": "answer", "regarding": question})
    elif task.get("task_type") == "local_agent" and task.get("status") == "completed":
        about = str(task.get("description", ""))
        # Old versions put a log of the subagent's calls first.
        result_only = str(task.get("result") or "").rpartition("\n--- RESULT ---\n")[2]
        yield Event(events.REPORT, result_only, data={"about": about})


def _is_first_mention(event: Event, record: JsonObject, state: JsonObject) -> bool:
    """Some versions write such a message in both ways."""
    mentioned = state.setdefault("unsaved", {}).setdefault("mentioned", {})
    return bool(mentioned.setdefault(event.text, record["type"]) == record["type"])


def _blocks(content: object) -> list[JsonObject]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [b for b in content if isinstance(b, dict)] if isinstance(content, list) else []
