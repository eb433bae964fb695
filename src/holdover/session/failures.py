"""Open failures: failed tool calls that the agent would otherwise run into again."""

from os.path import basename

from holdover.journal import events as kinds
from holdover.journal.commands import simple_commands
from holdover.journal.events import Event
from holdover.journal.test_results import diagnostic_line, was_run
from holdover.journal.threads import Thread

_CALLS_SEARCHED = 300
_STILL_FRESH = 10  # calls
_RETRIED_WITHIN = 10  # calls
_INCIDENTAL = ("cd", "echo", "export", "head", "tail", "grep")


class Failure:
    """The latest of the calls that failed with one message."""

    def __init__(self, call: Event, message: str, *, has_moved_on: bool) -> None:
        self.call, self.message, self.count = call, message, 0
        self.has_moved_on = has_moved_on  # a command or an edit has worked since


def open_failures(thread: Thread) -> list[Failure]:
    """What failed repeatedly or just now, and has not worked since. Tests are reported apart."""
    rows = thread.db.execute(
        "SELECT seq, status, action, CASE WHEN action IN ('shell', 'outward') THEN"
        " substr(text, 1, 24) ELSE json_extract(data, '$.tool') END FROM events"
        " WHERE thread = ? AND kind = 'call' AND state = 'live' ORDER BY position DESC LIMIT ?",
        (thread.id, _CALLS_SEARCHED),
    ).fetchall()
    worked: set[str] = set()
    failures: dict[str, Failure] = {}
    fresh: set[str] = set()
    newest: dict[tuple[str, ...], str] = {}
    has_moved_on = False
    for age, (seq, status, action, attempt) in enumerate(rows):
        if status == kinds.OK:
            worked.add(attempt)
            has_moved_on |= action in (kinds.SHELL, kinds.OUTWARD, kinds.CHECK, kinds.EDIT)
        elif status == kinds.FAILED and action != kinds.CHECK and attempt not in worked:
            row = thread.db.execute("SELECT * FROM events WHERE seq = ?", (seq,)).fetchone()
            call = Event.from_row(row)
            if not was_run(call) or _was_retried(thread, call):
                continue
            # A search that finds nothing fails without a word.
            silent = "" if "grep" in call.text or "rg " in call.text else "no output"
            message = diagnostic_line(call) or silent
            # A step that now fails in another way has got past its earlier error.
            if message and all(newest.setdefault(s, message) == message for s in _last_step(call)):
                failure = Failure(call, message, has_moved_on=has_moved_on)
                failures.setdefault(message, failure).count += 1
                fresh |= {message} if age < _STILL_FRESH else set()
    return [f for f in reversed(failures.values()) if f.count > 1 or f.message in fresh]


def _was_retried(thread: Thread, failed: Event) -> bool:
    """Whether its last step worked soon after, in another folder or with other options."""
    if failed.action == kinds.EDIT:
        return _was_reopened(thread, failed)
    if not (tried := _last_step(failed)):
        return False
    rows = thread.db.execute(
        "SELECT text, status, action FROM events WHERE thread = ? AND kind = 'call'"
        " AND position > ? AND state = 'live' ORDER BY position LIMIT ?",
        (thread.id, failed.position, _RETRIED_WITHIN),
    )
    return any(
        status == kinds.OK and action == failed.action and tried[-1] in _programs(text)
        for text, status, action in rows.fetchall()
    )


def _was_reopened(thread: Thread, edit: Event) -> bool:
    """Whether a file was read or changed since. An edit fails on an outdated view of it."""
    query = (
        "SELECT 1 FROM events WHERE thread = ? AND action IN ('read', 'edit') AND action != ''"
        " AND position > ? AND status = 'ok' AND state = 'live' AND text = ? LIMIT 1"
    )
    return bool(thread.db.execute(query, (thread.id, edit.position, edit.text)).fetchone())


def _last_step(call: Event) -> list[tuple[str, ...]]:
    return _programs(call.text)[-1:] if call.action in (kinds.SHELL, kinds.OUTWARD) else []


def _programs(script: str) -> list[tuple[str, ...]]:
    """Each with its subcommand or script, whichever folder that is named from."""
    commands = [words for words in simple_commands(script) if words[0] not in _INCIDENTAL]
    return [(words[0], *[basename(w) for w in words[1:2] if w[:1] != "-"]) for words in commands]
