"""The one exception that surfaces turn into a line for the user."""


class HoldoverError(Exception):
    """An expected failure. Its message is one line that gives the cause and the cure."""


DISK_FULL = "the disk is full; free some space"


def is_disk_full(error: BaseException) -> bool:
    """Whether a file or a database could not be written for want of space."""
    import errno

    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return getattr(error, "sqlite_errorname", "") in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")
