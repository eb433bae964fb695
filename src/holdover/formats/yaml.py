"""YAML as people write it: what can be read is read, and the rest is reported by line."""

import re
from typing import NamedTuple

from ruamel.yaml.error import MarkedYAMLError

from holdover.formats.document import Document
from holdover.formats.errors import ERROR, WARNING, Fault
from holdover.formats.time_limit import UNLIMITED, TimeLimit
from holdover.formats.yaml_repairs import repairs
from holdover.formats.yaml_tree import TreeBuilder, UnknownAliasError

# What YAML refuses or takes for a line break, and the no-break space that pasting leaves.
_AS_SPACE = re.compile("[\0-\x08\x0b-\x1f\x7f-\xa0\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
# Each guess means parsing the text again; this many characters take about two seconds.
_REPARSED_CHARACTERS = 500_000
_MAX_FAULTS = 60


class _Attempt(NamedTuple):
    lines: list[str]
    documents: list[Document]
    failed: int | None = None
    problem: str = ""


def parse_yaml(
    text: str, file: str, first_line: int = 1, allowance: TimeLimit = UNLIMITED
) -> Document:
    """The text's data. The keys of several documents are merged, a later one winning.

    A line that was understood by guessing is a warning, and one that was skipped is an error.
    Raises FormatError only past a limit, and TimeoutError past the allowance.
    """
    reader = _Reader(file, first_line, allowance)
    merged = Document(file)
    for document in reader.read(_without_fence(_AS_SPACE.sub(" ", text).split("\n"))):
        _absorb(merged, document)
    merged.faults = sorted(merged.faults + reader.faults, key=lambda fault: fault.line)
    return merged


def _without_fence(lines: list[str]) -> list[str]:
    """YAML that is copied from a chat often brings its code fence along."""
    filled = [index for index, line in enumerate(lines) if line.strip()]
    ends = {*filled[:1], *filled[-1:]}
    is_fenced = all(lines[index].startswith("```") for index in ends)
    return ["" if is_fenced and index in ends else line for index, line in enumerate(lines)]


def _absorb(merged: Document, document: Document) -> None:
    merged.faults += document.faults
    if isinstance(merged.data, dict) and isinstance(document.data, dict):
        merged.data.update(document.data)
        merged.lines.update(document.lines)
    elif merged.data is None or isinstance(document.data, dict):
        merged.data, merged.lines = document.data, document.lines
    elif document.data is not None:
        cause = "this document has no keys and is ignored"
        merged.faults.append(Fault(merged.file, document.line(()), WARNING, cause, "remove it"))


class _Reader:
    def __init__(self, file: str, first_line: int, allowance: TimeLimit) -> None:
        self.faults: list[Fault] = []
        self._file = file
        self._first_line = first_line
        self._allowance = allowance
        self._characters_left = _REPARSED_CHARACTERS

    def read(self, lines: list[str]) -> list[Document]:
        attempt = self._attempt(lines)
        while attempt.failed is not None:
            if self._characters_left < 0 or len(self.faults) >= _MAX_FAULTS:
                cause = f"it is not valid YAML ({attempt.problem}), and reading stopped here"
                self._report(attempt.failed, ERROR, cause, "mend this line")
                break
            attempt = self._mend(attempt, attempt.failed) or self._skip(attempt, attempt.failed)
        return attempt.documents

    def _mend(self, attempt: _Attempt, failed: int) -> _Attempt | None:
        for repair in repairs(attempt.lines, failed):
            if self._characters_left < 0:
                break
            mended = self._attempt(repair.lines)
            if mended.failed is None or mended.failed > failed:
                self._report(repair.line_index, WARNING, repair.cause, repair.cure)
                return mended
        return None

    def _skip(self, attempt: _Attempt, failed: int) -> _Attempt:
        lines = list(attempt.lines)
        while failed > 0 and not lines[failed].strip():
            failed -= 1
        lines[failed] = ""
        cause = f"this line is not valid YAML ({attempt.problem})"
        self._report(failed, ERROR, cause, "check its indentation, quotes and brackets")
        return self._attempt(lines)

    def _attempt(self, lines: list[str]) -> _Attempt:
        text = "\n".join(lines)
        self._characters_left -= len(text)
        builder = TreeBuilder(text, self._file, self._first_line, self._allowance)
        try:
            builder.build()
        except UnknownAliasError as error:
            failed, problem = error.index, "a value starts with `*`"
        except MarkedYAMLError as error:
            failed, problem = _failed_line(error), str(error.problem)
        except (AssertionError, ValueError, OverflowError) as error:
            # ruamel lets these out for a bad %YAML version and for an escape beyond Unicode.
            failed, problem = 0, str(error)
            self._characters_left = -1
        else:
            return _Attempt(lines, builder.documents)
        return _Attempt(lines, builder.documents, min(failed, len(lines) - 1), problem)

    def _report(self, index: int, severity: str, cause: str, cure: str) -> None:
        self.faults.append(Fault(self._file, index + self._first_line, severity, cause, cure))


def _failed_line(error: MarkedYAMLError) -> int:
    """These two errors are noticed far below the line that causes them."""
    is_late = "expected ':'" in str(error.problem) or "quoted scalar" in str(error.context)
    mark = error.context_mark if is_late and error.context_mark else error.problem_mark
    return int(mark.line) if mark else 0
