"""Reading transcript files: one JSON document, or JSON Lines that are still being written."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any, BinaryIO, cast

from holdover.journal.events import Event

LONGEST_LINE = 32_000_000
_LARGEST = 4 * LONGEST_LINE  # bytes
COMPRESSED = ".jsonl.zst"


def load_document(path: str) -> dict[str, Any] | None:
    """The document in a file, or None. For JSON Lines, only the first line is read."""
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        first = file.readline(_LARGEST)
        document = parse_record(first)
        if document is None and (first.isspace() or b"{" in first[:8]):
            document = parse_record(first + file.read(_LARGEST))
    return document if document and isinstance(document.get("messages"), list) else None


def unless_misshapen(
    read: Callable[[Any, dict[str, Any]], Iterable[Event]], message: object, state: dict[str, Any]
) -> list[Event]:
    """The events of one message. One whose shape would hold up the rest is counted as skipped."""
    try:
        if isinstance(message, dict):
            return list(read(message, state))
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
        pass
    state["skipped"] = state.get("skipped", 0) + 1
    return []


def read_lines(file: BinaryIO, start: int) -> Iterator[tuple[int, int, bytes | None]]:
    """Each finished line with its start and end; None stands for one that is over the limit."""
    file.seek(start)
    while line := file.readline(LONGEST_LINE + 1):
        end = start + len(line)
        if len(line) > LONGEST_LINE:
            while line and not line.endswith(b"\n"):
                line = file.readline(1 << 20)
                end += len(line)
            if not line:
                return
            yield start, end, None
        elif line.endswith(b"\n") or parse_record(line) is not None:
            yield start, end, line
        else:
            return  # half written
        start = end


def parse_record(line: bytes) -> dict[str, Any] | None:
    """The object on a line, or None if it holds anything else."""
    try:
        record = json.loads(line.decode(errors="replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def first_records(path: str, most: int = 200) -> Iterator[dict[str, Any]]:
    """The objects on a file's first lines, by which its kind can be told."""
    with _open_stream(path) as file:
        for _, (_, _, line) in zip(range(most), read_lines(file, 0), strict=False):
            if line and (record := parse_record(line)):
                yield record


@contextmanager
def open_transcript(path: str) -> Iterator[BinaryIO]:
    """A file of JSON Lines to seek in. A compressed one has the offsets that it had before."""
    with _open_stream(path) as file:
        if not path.endswith(COMPRESSED):
            yield file
            return
        import tempfile  # slow to import, and rarely needed

        with tempfile.TemporaryFile() as plain:
            plain.writelines(iter(lambda: file.read(1 << 20), b""))
            plain.flush()
            yield plain


def decompress(data: bytes) -> bytes:
    """One record that was compressed with zstd. OSError if it is damaged."""
    with _decompressing(BytesIO(data), "The record") as file:
        return file.read(LONGEST_LINE)


@contextmanager
def _open_stream(path: str) -> Iterator[BinaryIO]:
    is_packed = path.endswith(COMPRESSED)
    with open(path, "rb") as file, _decompressing(file, path) if is_packed else file as stream:
        yield stream


@contextmanager
def _decompressing(file: BinaryIO, name: str) -> Iterator[BinaryIO]:
    # Few hooks meet compressed data, so the others are spared this import.
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    try:
        with zstd.ZstdFile(file) as stream:
            yield cast(BinaryIO, stream)
    except (zstd.ZstdError, EOFError) as error:
        raise OSError(f"{name} is damaged and cannot be decompressed") from error
