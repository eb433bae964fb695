"""Adding an entry to a constitution's text and taking it out, with every other line untouched.

A YAML library would keep the comments, but would write the rest in its own layout.
"""

import json
import re
import time
from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256
from typing import Any

from holdover.formats.yaml import parse_yaml
from holdover.store.errors import HoldoverError
from holdover.text.dates import iso_time

LAWS, PATTERNS = "laws", "patterns_top"
_STAMPS = ("version", "updated_at")
_EMPTY = r"(?:\[\s*\]|null|~)"


class Amendment:
    """The lines of one constitution, being changed."""

    def __init__(self, text: str, path: str) -> None:
        self._path, self._original = path, text
        self._mark = "\ufeff" if text.startswith("\ufeff") else ""
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._lines = text.removeprefix(self._mark).split("\n")
        self._lacks_end = self._lines[-1] != ""
        if self._lacks_end:
            self._lines[-1] += self._newline[:-1]
        else:
            self._lines.pop()

    @property
    def text(self) -> str:
        """The file as it now is."""
        text = self._mark + "".join(f"{line}\n" for line in self._lines)
        return text.removesuffix(self._newline) if self._lacks_end else text

    def fingerprint(self) -> dict[str, Any]:
        """What `return_to` needs: a hash, and the lines that adding an entry rewrites."""
        keys = [*_STAMPS, *(key for key in (LAWS, PATTERNS) if not self._entries(key))]
        lines = {key: None if (at := self._find(key)) is None else self._lines[at] for key in keys}
        return {"hash": _hash(self.text), "lines": lines}

    def add(self, key: str, entry: dict[str, Any], *, verify: bool = True) -> None:
        """Add an entry to the end of a list, creating the list if it is absent.

        Verifying parses the whole file again, which a preview of many candidates cannot afford.
        """
        expected = [*self._entries(key), entry]
        if self._find(key) is None:
            laws = self._find(LAWS)
            self._insert(len(self._lines) if laws is None else self._end(laws, 0), [f"{key}:"])
        start = self._find(key) or 0
        self._lines[start] = re.sub(rf":\s*{_EMPTY}(?=\s*$|\s+#)", ":", self._lines[start], count=1)
        if re.match(r"[^:]*:\s*\[", self._lines[start]):
            self._lines[start] = self._lines[start].replace("[", f"[{_quoted(entry)}, ", 1)
            expected.insert(0, expected.pop())
        else:
            end = self._end(start, 0)
            dashes = (re.match(r"( *)-", line) for line in self._lines[start + 1 : end])
            self._insert(end, _block(entry, next((found[1] for found in dashes if found), "  ")))
        if verify:
            self._verify(key, expected)

    def remove(self, key: str, entry_id: str) -> bool:
        """Take out the entry with an id, however it was edited since. False if it is gone."""
        entries = self._entries(key)
        ids = [entry.get("id") if isinstance(entry, dict) else None for entry in entries]
        if entry_id not in ids:
            return False
        index, document = ids.index(entry_id), parse_yaml(_readable(self.text), self._path)
        start = document.line((_spelling(document.data, key), index)) - 1
        inline = f"{_quoted(entries[index])}, "
        if inline in self._lines[start]:
            self._lines[start] = self._lines[start].replace(inline, "", 1)
        else:
            start -= self._lines[start - 1].strip() == "-"
            del self._lines[start : self._end(start, _indent(self._lines[start]) + 1)]
        self._verify(key, entries[:index] + entries[index + 1 :])
        return True

    def bump(self) -> None:
        """Raise the last number of the version, and set `updated_at` where the file has it."""
        self._rewrite("updated_at", lambda _: iso_time(time.time()))
        if not self._rewrite("version", _next_version):
            self._insert(self._find(LAWS) or 0, ['version: "0.1.0"'])

    def return_to(self, fingerprint: dict[str, Any]) -> bool:
        """Put an earlier version's stamps back, if nothing else differs from that version."""
        earlier = Amendment(self.text, self._path)
        for key, line in fingerprint["lines"].items():
            if (at := earlier._find(key)) is not None:
                earlier._lines[at : at + 1] = [] if line is None else [line]
        is_same = bool(_hash(earlier.text) == fingerprint["hash"])
        self._lines = earlier._lines if is_same else self._lines
        return is_same

    def _rewrite(self, key: str, change: Callable[[str], str]) -> bool:
        at = self._find(key)
        parts = at is not None and re.match(
            r"([^:]*:) *([\"']?)(.*?)\2(\s+#.*|\s*)$", self._lines[at]
        )
        if at is None or not parts:
            return False
        value = change(parts[3])
        quote = parts[2] or '"' * (value.count(".") == 1)  # YAML reads a bare 1.10 as 1.1
        self._lines[at] = f"{parts[1]} {quote}{value}{quote}{parts[4]}"
        return True

    def _find(self, key: str) -> int | None:
        pattern = re.compile(rf"[\"']?{key.replace('_', '[-_ ]?')}[\"']?\s*:", re.IGNORECASE)
        return next((at for at, line in enumerate(self._lines) if pattern.match(line)), None)

    def _end(self, start: int, depth: int) -> int:
        """Where what begins at a line ends. Comments after it belong to what follows."""
        end = start + 1
        for at, line in enumerate(self._lines[end:], end):
            if not line.strip() or line.lstrip().startswith("#"):
                continue
            if not (_indent(line) >= max(depth, 1) or (not depth and re.match(r"-(\s|$)", line))):
                break
            end = at + 1
        return end

    def _insert(self, at: int, lines: list[str]) -> None:
        self._lines[at:at] = [line + self._newline[:-1] for line in lines]

    def _entries(self, key: str) -> list[Any]:
        data = _data(self.text, self._path)
        entries = data.get(_spelling(data, key))
        return entries if isinstance(entries, list) else []

    def _verify(self, key: str, expected: list[Any]) -> None:
        """Nothing is written unless the file reads as before, but for the one entry."""
        before, after = (dict(_data(text, self._path)) for text in (self._original, self.text))
        for data in (before, after):
            data.pop(_spelling(data, key), None)
        if before != after or self._entries(key) != expected:
            cure = f"write `{key}:` at the margin with one `- id:` entry below another"
            raise HoldoverError(f"{self._path} was left alone, as its layout is unusual; {cure}")


@lru_cache(maxsize=4)  # a dry run amends one file many times, and YAML is slow
def _data(text: str, path: str) -> dict[str, Any]:
    data = parse_yaml(_readable(text), path).data
    return data if isinstance(data, dict) else {}


def _readable(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def _spelling(data: dict[str, Any], key: str) -> str:
    bare = key.replace("_", "")
    return next((name for name in data if re.sub("[-_ ]", "", name.lower()) == bare), key)


def _block(entry: dict[str, Any], margin: str) -> list[str]:
    lines = []
    for key, value in entry.items():
        if isinstance(value, list):
            lines += [f"{key}:", *(f"  - {_quoted(part)}" for part in value)]
        else:
            lines.append(f"{key}: {value if key in ('id', 'strength') else _quoted(value)}")
    return [f"{margin}{'  ' if at else '- '}{line}" for at, line in enumerate(lines)]


def _quoted(value: object) -> str:
    """JSON is YAML, and keeps any words from being read as structure."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in text)


def _next_version(version: str) -> str:
    bumped = re.sub(r"\d+(?=\D*$)", lambda last: str(int(last[0]) + 1).zfill(len(last[0])), version)
    return bumped if bumped != version else f"{version}.1" if version else "0.1.0"


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()
