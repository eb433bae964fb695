"""Rollouts that go on from a point in another, as they do after a rewind or a fork."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterator
from typing import Any

from holdover.hosts.codex.host import HOST, config_folder
from holdover.hosts.codex.rollout import read_record
from holdover.hosts.documents import unless_misshapen
from holdover.hosts.lines import parse_record, read_lines
from holdover.journal.events import PROMPT, REWIND, Event

_INHERITED = 1_000_000  # bytes at the end of a parent that a fork takes whole, in a hook's time


def read_base(base: dict[str, Any], thread: str, state: dict[str, Any]) -> Iterator[Event]:
    """What a thread inherits from another's rollout, or the rewind of what it left in its own."""
    name = f"rollout-*{glob.escape(base['thread_id'])}.jsonl"
    pattern = os.path.join(glob.escape(config_folder()), "*sessions", "**", name)
    if not (paths := glob.glob(pattern, recursive=True)):
        return
    if thread in os.path.basename(paths[0]):
        yield from _rewind(paths[0], base["end_byte_offset"])
    elif not state.get("agent"):
        yield from _inherit(paths[0], base["end_byte_offset"], thread, state)


def _rewind(path: str, start: int) -> Iterator[Event]:
    for _, line in _lines(path, start):
        for event in _events(line, {}) if HOST.may_hold_prompt(line) else ():
            if event.kind == PROMPT:
                yield Event(REWIND, key=event.key)
                return


def _inherit(path: str, end: int, thread: str, state: dict[str, Any]) -> Iterator[Event]:
    """All of the parent's prompts, and the last part of its work."""
    for start, line in _lines(path, 0):
        if start >= end:
            return
        header = (parse_record(line) or {}).get("payload", {}) if start == 0 else {}
        if header.get("history_base"):
            yield from read_base(header["history_base"], thread, state)
        elif start >= end - _INHERITED or HOST.may_hold_prompt(line):
            yield from _events(line, state)


def _lines(path: str, start: int) -> Iterator[tuple[int, bytes]]:
    with open(path, "rb") as file:
        yield from ((at, line) for at, _, line in read_lines(file, start) if line)


def _events(line: bytes, state: dict[str, Any]) -> list[Event]:
    return unless_misshapen(read_record, parse_record(line), state)
