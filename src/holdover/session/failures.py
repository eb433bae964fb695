"""Open failures: failed tool calls that the agent would otherwise run into again."""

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

    def __init__(self, call: Event, message: str, count: int) -> None:
        self.call, self.message, self.count = call, message, count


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
    for age, (seq, status, action, attempt) in enumerate(rows):
        if status == kinds.OK:
            worked.add(attempt)
        elif status == kinds.FAILED and action != kinds.CHECK and attempt not in worked:
            row = thread.db.execute("SELECT * FROM events WHERE seq = ?", (seq,)).fetchone()
            call = Event.from_row(row)
            if not was_run(call) or _was_retried(thread, call):
                continue
            # A search that finds nothing fails without a word.
            silent = "" if "grep" in call.text or "rg " in call.text else "no output"
            if message := diagnostic_line(call) or silent:
                failures.setdefault(message, Failure(call, message, 0)).count += 1
                fresh |= {message} if age < _STILL_FRESH else set()
    return [f for f in reversed(failures.values()) if f.count > 1 or f.message in fresh]


def _was_retried(thread: Thread, failed: Event) -> bool:
    """Whether its last step worked soon after, in another folder or with other options."""
    if failed.action not in (kinds.SHELL, kinds.OUTWARD) or not (tried := _programs(failed.text)):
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


def _programs(script: str) -> list[tuple[str, ...]]:
    """Each with its subcommand or script."""
    commands = [words for words in simple_commands(script) if words[0] not in _INCIDENTAL]
    return [(words[0], *[w for w in words[1:2] if w[:1] != "-"]) for words in commands]
