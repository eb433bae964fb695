"""Markdown with a YAML header."""

import re
from typing import NamedTuple

from holdover.formats.document import Document
from holdover.formats.time_limit import UNLIMITED, TimeLimit
from holdover.formats.yaml import parse_yaml

_HEADER = re.compile(
    r"(?P<above>(?>\s|<!--.*?-->)*+)---+[ \t]*\n(?P<yaml>.*?)^(?:---+|\.\.\.)[ \t]*$\n?",
    re.DOTALL | re.MULTILINE,
)
_UNCLOSED = re.compile(r"(?P<above>\s*+)---+[ \t]*\n(?P<yaml>[\w-]+:.*\n(?:.+\n?)*)")
_KEY = re.compile(r"""^ *["']?[\w-]+["']? *:""", re.MULTILINE)


class Page(NamedTuple):
    """A header, whose data is always a dict, and the text below it, which starts at `body_line`."""

    header: Document
    body: str
    body_line: int


def parse_front_matter(text: str, file: str, allowance: TimeLimit = UNLIMITED) -> Page:
    """Split off the header. Without one, the data is empty and the body is the whole text."""
    match = _header_in(text)
    if not match:
        return Page(Document(file, {}), text, 1)
    header = parse_yaml(match["yaml"], file, match["above"].count("\n") + 2, allowance)
    if not isinstance(header.data, dict):
        if header.data is not None:
            header.fail((), "the front matter has no keys", "write it as `key: value` lines")
        header.data = {}
    if match["above"].strip():
        header.warn((), "a comment is above the front matter", "move it below")
    if match.re is _UNCLOSED:
        header.warn((), "the front matter is not closed", "end it with a line of `---`")
    return Page(header, text[match.end() :], text.count("\n", 0, match.end()) + 1)


def end_of_keys(text: str) -> int | None:
    """Where a further key would go in the header; None if there is no header."""
    match = _header_in(text)
    return match.end("yaml") if match else None


def _header_in(text: str) -> re.Match[str] | None:
    match = _HEADER.match(text) or _UNCLOSED.match(text)
    return match if match and (_KEY.search(match["yaml"]) or not match["yaml"].strip()) else None
