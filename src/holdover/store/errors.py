"""The exception that surfaces show as one line, and the findings of `doctor`."""

import errno

DISK_FULL = "the disk is full; free some space"


class HoldoverError(Exception):
    """An expected failure. Its message is one line that gives the cause and the cure."""


class Finding:
    """The outcome of one check. It is a fault if it has a cure."""

    def __init__(self, subject: str, detail: str, cure: str = "") -> None:
        self.subject, self.detail, self.cure = subject, detail, cure

    def as_json(self) -> dict[str, str]:
        """As `doctor --json` prints it."""
        return {"subject": self.subject, "detail": self.detail, "cure": self.cure}


def is_disk_full(error: BaseException) -> bool:
    """Whether a file or a database could not be written for want of space."""
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return getattr(error, "sqlite_errorname", "") in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")
