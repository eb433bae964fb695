"""Recognising what quotes a text that is being purged."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable

from holdover.journal.directives import sentences
from holdover.store.ids import SHOWN_LENGTH, short

_SHORTEST_WHOLE = 20  # characters; "yes please" is said again without quoting anyone
_SHORTEST_MEMORY = 6
_SHORTEST_SENTENCE = 30
_OPENING = 60  # characters that even a shortened quotation keeps
_MOST_SENTENCES = 40
_SHOWN_ID = re.compile(rf"\[([0-9a-z]{{{SHOWN_LENGTH}}})[0-9a-z]*\]")


class Traces:
    """The ids and the wordings by which purged things can turn up elsewhere."""

    def __init__(self) -> None:
        self.ids: set[str] = set()
        self.wordings: set[str] = set()
        self._shown: set[str] = set()
        self._nearby: set[str] = set()

    def add_ids(self, ids: Iterable[str]) -> None:
        """Add things that are being purged."""
        added = set(ids)
        self.ids |= added
        self._shown.update(map(short, added))

    def add_neighbours(self, ids: Iterable[str]) -> None:
        """Add things that stay, but beside which Holdover may have quoted a part of the text."""
        self._nearby.update(map(short, ids))

    def add_text(self, text: str, *, is_memory: bool = False) -> None:
        """Add a text that is being purged, with those of its parts that could be quoted alone."""
        whole = _flat(text).rstrip(".!")
        if len(whole) >= (_SHORTEST_MEMORY if is_memory else _SHORTEST_WHOLE):
            self.wordings.add(whole)
        parts = [_flat(sentence).rstrip(".!") for sentence in sentences(text)[:_MOST_SENTENCES]]
        self.wordings.update(part for part in parts if len(part) >= _SHORTEST_SENTENCE)
        if len(whole) > _OPENING:
            self.wordings.add(whole[:_OPENING])

    def are_quoted_in(self, text: str) -> bool:
        """Whether a text holds one of the wordings, in any letter case or spacing, or as JSON."""
        if not self.wordings:
            return False
        flat = _flat(text)
        if "\\" in text:
            flat += " " + _flat(re.sub(r'(?:\\u[0-9a-f]{4})+|\\[nrt"\\]', _unescape, text))
        return any(wording in flat for wording in self.wordings)

    def are_cited_in(self, text: str, *, nearby: bool = False) -> bool:
        """Whether a text shows one of the ids, as Holdover does beside every quotation."""
        cited = _SHOWN_ID.findall(text)
        return any(name in self._shown or (nearby and name in self._nearby) for name in cited)


def _flat(text: str) -> str:
    return " ".join(text.casefold().split())


def _unescape(found: re.Match[str]) -> str:
    return str(json.loads(f'"{found[0]}"'))
