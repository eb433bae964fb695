"""The log of what went wrong or was skipped."""

from holdover.journal.redaction import redact
from holdover.store import logs


def log(home: str, level: str, message: str) -> None:
    """Write one entry, without secrets. `level` is 'error' or 'note'."""
    logs.append(home, logs.EVENTS, f"{level}\t" + redact(message).rstrip().replace("\n", "\n    "))
