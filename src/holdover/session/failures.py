"""Open failures: failed tool calls that the agent would otherwise run into again."""

from holdover.journal import events as kinds
from holdover.journal.events import Event
from holdover.journal.test_results import diagnostic_line
from holdover.journal.threads import Thread

_CALLS_SEARCHED = 300
_STILL_FRESH = 10  # calls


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
            # A search that finds nothing fails without a word.
            silent = "" if "grep" in call.text or "rg " in call.text else "no output"
            if message := diagnostic_line(call) or silent:
                failures.setdefault(message, Failure(call, message, 0)).count += 1
                fresh |= {message} if age < _STILL_FRESH else set()
    return [f for f in reversed(failures.values()) if f.count > 1 or f.message in fresh]
