"""Detecting whether the agent used an injected item, from the events that followed.

The signs are a proxy: an agent can follow advice without repeating it, and repeat it without gain.
"""

import sqlite3
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from holdover.journal import events as kinds
from holdover.journal.events import Event
from holdover.journal.table import load_events
from holdover.journal.test_results import UNKNOWN, is_check, verdict
from holdover.store.ids import SHOWN_LENGTH, short
from holdover.text.common_words import is_everyday
from holdover.text.stems import stem
from holdover.text.word_lists import STOP_WORDS

FETCHED, INVOKED, TAKEN_UP = "fetched", "invoked", "taken up"

_AGENTS = (kinds.CALL, kinds.ANSWER, kinds.REASONING)
_SPOKEN = (*_AGENTS, kinds.PROMPT, kinds.TASK, kinds.REPORT, kinds.SUMMARY)
_READ = 4_000  # characters of an event, or of an item
_MOST_CUES = 60
_FEWEST_WORDS, _SHARE, _ENOUGH_WORDS = 2, 0.3, 6
_SPACED = bytes(b if b > 127 or chr(b).isalnum() else 32 for b in range(256))
_EDGES = "\"'`“”‘’()[]{}<>,;:.!?*…"
_MARKERS = {"verified", "inferred", "uncertain", "holdover", "agent", "user", "conversation"}
HORIZON = 80  # calls within which an item can show that it was used


class UsageDetector:
    """The events around a position in a thread, up to the horizon or the next compaction."""

    def __init__(self, db: sqlite3.Connection, thread: int, position: int, injection: Event | None):
        self._db, self._thread, self._position, self._injection = db, thread, position, injection
        self.later = _until_horizon(self._events(">=", "ASC"))
        self.responses = [event for event in self.later if self._is_response(event)]

    def sign_of(self, item: str, text: str) -> str:
        """How an item was used, given its id and its words, or '' if nothing shows that it was."""
        name = short(item)
        if f"[{name}]" in text:
            citing = [e for e in self.responses if name in e.text and "forget" not in _call_name(e)]
            if citing:
                return FETCHED if any(e.kind == kinds.CALL for e in citing) else TAKEN_UP
        names, words = _cues(text[:_READ])
        if any(self._first_use(name) for name in names):
            return TAKEN_UP
        fresh = [use for use in map(self._first_use, words) if use is not None]
        needed = min(_ENOUGH_WORDS, max(_FEWEST_WORDS, _SHARE * len(fresh)))
        return TAKEN_UP if _most_together(fresh) >= needed else ""

    def invokes(self, skill: str) -> bool:
        """Whether the agent called for a skill."""
        return any(e.action == kinds.SKILL and e.text == skill for e in self.responses)

    def outcome(self) -> str:
        """How the last check ended, or '' if none did."""
        verdicts = (verdict(event) for event in reversed(self.responses) if is_check(event))
        return next((found for found in verdicts if found != UNKNOWN), "")

    def _first_use(self, cue: bytes) -> int | None:
        """None if the agent could have had the cue elsewhere, 0 if it never used it, else where."""
        text, ends, is_agents = self._record
        found = text.find(cue)
        if found < 0:
            return 0
        passage = bisect_right(ends, found)
        return passage + 1 if is_agents[passage] else None

    @cached_property
    def _record(self) -> tuple[bytes, list[int], list[bool]]:
        """All that the agent saw or wrote as one text, where each passage ends, and whose it is."""
        passages = []
        for event in self._earlier() + self.later:
            written = f"{event.text[:_READ]} {event.data.get('change', '')}"
            passages += [(written, self._is_response(event)), (event.output[:_READ], False)]
        texts = [_spaced(text) + b"|" for text, _ in passages]
        return b"".join(texts), list(accumulate(map(len, texts))), [own for _, own in passages]

    def _earlier(self) -> list[Event]:
        if self._injection and self._injection.action == "restore":
            return []
        events = self._events("<", "DESC")
        cuts = (at for at, event in enumerate(events, 1) if event.kind == kinds.SUMMARY)
        return events[: next(cuts, None)][::-1]

    def _is_response(self, event: Event) -> bool:
        if event.kind not in _AGENTS or event.position < self._position:
            return False
        injection = self._injection
        if injection and injection.action == "tool":  # the journal was behind when it was made
            return event.at > injection.at
        return not injection or event.seq > injection.seq

    def _events(self, side: str, order: str) -> list[Event]:
        query = (
            f"thread = ? AND kind = ? AND position {side} ?"
            f" AND state = 'live' ORDER BY position {order} LIMIT {HORIZON}"
        )
        events = [
            event
            for kind in _SPOKEN
            for event in load_events(self._db, query, self._thread, kind, self._position)
        ]
        return sorted(events, key=lambda e: (e.position, e.seq), reverse=order == "DESC")


def _until_horizon(events: list[Event]) -> list[Event]:
    calls, has_acted = 0, False
    for at, event in enumerate(events):
        if calls == HORIZON or (has_acted and event.kind == kinds.SUMMARY):
            return events[:at]
        calls += event.kind == kinds.CALL
        has_acted |= event.kind in _AGENTS
    return events


def _cues(text: str) -> tuple[list[bytes], list[bytes]]:
    """An item's names from code, and the starts of its uncommon words, as they are searched for."""
    chunks = [chunk.strip(_EDGES) for chunk in text.split() if not _is_label(chunk)]
    names = [_spaced(chunk) for chunk in chunks if _is_name(chunk)]
    words = []
    for word in _spaced(" ".join(c for c in chunks if not _is_name(c))).decode().split():
        is_plain = len(word) < 3 or word in STOP_WORDS or word in _MARKERS or word.isdigit()
        if not is_plain and not is_everyday(root := stem(word)):
            start = root if word.startswith(root) else root[:-1]  # "retry" has the stem "retri"
            words.append(f" {start}".encode() if len(start) > 3 else f" {word} ".encode())
    return list(dict.fromkeys(names))[:_MOST_CUES], list(dict.fromkeys(words))[:_MOST_CUES]


def _is_label(chunk: str) -> bool:
    return chunk[0] == "[" and chunk.find("]") == SHOWN_LENGTH + 1


def _is_name(chunk: str) -> bool:
    if len(chunk) < 6 or not chunk.isascii() or not any(map(str.isalpha, chunk)):
        return False
    has_hump = chunk[1:] != chunk[1:].lower() and chunk[:-1] != chunk[:-1].upper()
    return has_hump or chunk.startswith("--") or any(mark in chunk for mark in "_./=")


def _most_together(places: list[int]) -> int:
    """Words that turn up one by one over a long stretch do so by chance."""
    used = sorted(filter(None, places))
    return max((bisect_right(used, place + 6) - at for at, place in enumerate(used)), default=0)


def _spaced(text: str) -> bytes:
    return b" " + text.lower().encode(errors="replace").translate(_SPACED) + b" "


def _call_name(event: Event) -> str:
    return f"{event.data.get('tool')} {event.text}" if event.kind == kinds.CALL else ""
