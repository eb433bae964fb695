"""Reading a file that somebody else wrote."""

import os
import stat

from holdover.formats.errors import FormatError

StrPath = str | os.PathLike[str]

MAX_BYTES = 1024 * 1024
_NOT_UTF8 = ("it is not UTF-8 text", "save it as UTF-8")


def read_text(path: StrPath, within: StrPath | None = None, *, errors: str = "strict") -> str:
    """The text of a regular UTF-8 file of at most 1 MB, without a BOM and with plain newlines.

    Pass a repository's root as `within` for its files: a link may not lead out of it.
    """
    file = os.fspath(path)
    if within is not None and not is_inside(file, within):
        raise FormatError(file, 1, "it links out of the repository", "put the file itself there")
    try:
        _check_kind_and_size(file)
        with open(file, "rb") as stream:
            text = stream.read(MAX_BYTES).decode("utf-8-sig", errors)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FormatError(file, line, *_NOT_UTF8) from error
    except OSError as error:
        cause = f"it cannot be read ({error.strerror})"
        raise FormatError(file, 1, cause, "check the path and its permissions") from error
    if "\0" in text:
        raise FormatError(file, 1, *_NOT_UTF8)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_named(path: StrPath, root: str) -> str:
    """A file that the user named. If it is the repository's, it may not link out of it."""
    return read_text(path, within=repository_of(path, root))


def repository_of(path: StrPath, root: str) -> str | None:
    """The root, if the path as it is written lies in it."""
    return root if os.path.abspath(path).startswith(os.path.join(root, "")) else None


def is_inside(path: StrPath, folder: StrPath) -> bool:
    """Whether the path is in the folder once links are followed."""
    root = os.path.join(os.path.realpath(folder), "")
    return os.path.join(os.path.realpath(path), "").startswith(root)


def _check_kind_and_size(file: str) -> None:
    # Opening a named pipe would wait for ever, so look before opening.
    status = os.stat(file)
    if not stat.S_ISREG(status.st_mode):
        raise FormatError(file, 1, "it is not a regular file", "name a file")
    if status.st_size > MAX_BYTES:
        raise FormatError(file, 1, "it is larger than the limit of 1 MB", "shorten or split it")
