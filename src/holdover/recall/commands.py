"""Finding the shell commands that worked, in the journal, for a question such as "how do I …"."""

import math
import os
import re
import shlex
import sqlite3
from collections import Counter
from dataclasses import replace

from holdover.journal import events as kinds
from holdover.journal.events import Event
from holdover.packing.items import clip
from holdover.pitfalls.failures import LOOKERS, words_of
from holdover.recall.calls import COMMAND, SHELL_CALL, call_hit, recent_events
from holdover.search.bm25 import Question
from holdover.search.filters import Filters
from holdover.search.query import Hit, Part
from holdover.text.shell import read_commands
from holdover.text.terms import terms

_ASKS_HOW = r"(?i)\bhow (?:(?:do|did|can|should|would) (?:i|we|you)|to)\b|\bcommand (?:to|for)\b"
_LONGEST = 300  # characters of a command, or of the words that led to it
_LONGEST_PHRASE = 160  # characters; a longer argument with spaces is a message or a program
_FROM_CONTEXT = 0.6  # the worth of a term that is only in the words before a command
_LEAST_SHARE = 0.25  # of the question
_NEARLY = 0.7  # of the best score
_MOST_SCRIPTS, _MOST_HITS, _TOGETHER = 2_000, 200, 4
_HOUSEKEEPING = ("git", "kill", "pkill", "rm", "mv", "cp", "mkdir", "touch")
_WITH_CONTEXT = f"{SHELL_CALL} OR kind IN ('{kinds.PROMPT}', '{kinds.ANSWER}')"


class _Usage:
    """A command, with its latest run and the terms of what was said just before its runs."""

    def __init__(self, text: str, row: sqlite3.Row, folder: str) -> None:
        self.text, self.row, self.folder = text, row, folder
        self.terms = set(terms(f"{text} {folder}"))
        self.context: Counter[str] = Counter()
        self.times, self.score = 0, 0.0

    def is_about(self, sought: set[str]) -> bool:
        """Housekeeping names every file and branch, so only its own verb counts."""
        words = self.text.split()
        start = next((at for at, word in enumerate(words[:2]) if word in _HOUSEKEEPING), None)
        if start is None:
            return not sought.isdisjoint(self.terms)
        verb = words[start : start + (2 if words[start] == "git" else 1)]
        return not sought.isdisjoint(terms(" ".join(verb)))

    def holds(self, term: str) -> float:
        return 1.0 if term in self.terms else _FROM_CONTEXT * self.context[term] / self.times

    def as_part(self) -> Part:
        where = f" in {self.folder}" * bool(self.folder)
        times = f" ({self.times} times)" * (self.times > 1)
        return Part("worked", self.row["id"], f"`{self.text}`{where}{times}")


def command_hits(db: sqlite3.Connection, question: Question, filters: Filters) -> list[Hit]:
    """One hit with the likeliest few for a "how do I", or a hit each if commands are asked for."""
    if not filters.admit(COMMAND) or not (filters.types or re.search(_ASKS_HOW, question.text)):
        return []
    best = _best(db, set(terms(re.sub(_ASKS_HOW, " ", question.text))), filters)
    groups = [[one] for one in best] if filters.types else [_rivals(best)] * bool(best)
    return [
        replace(call_hit(group[0].row, question), episode=tuple(one.as_part() for one in group))
        for group in groups
    ]


def _rivals(best: list[_Usage]) -> list[_Usage]:
    """The best, and those that are nearly as good and more than a variant of it."""
    rivals: dict[str, _Usage] = {}
    for one in best:
        if one.score >= _NEARLY * best[0].score:
            rivals.setdefault(" ".join(one.text.split()[:3]), one)
    return list(rivals.values())[:_TOGETHER]


def _best(db: sqlite3.Connection, sought: set[str], filters: Filters) -> list[_Usage]:
    scripts = _scripts(db, filters)
    counts = Counter(term for _, own, said in scripts for term in sought & (own | said))
    weights = {term: math.log(1 + len(scripts) / count) for term, count in counts.items()}
    total = sum(weights.values()) or 1

    def may_match(own: set[str], said: set[str]) -> bool:
        held = sum(weight for term, weight in weights.items() if term in own or term in said)
        return not sought or held / total >= _LEAST_SHARE

    def share(usage: _Usage) -> float:
        return sum(weight * usage.holds(term) for term, weight in weights.items()) / total

    likely = [(row, said) for row, own, said in scripts if may_match(own, said)]
    usages = _usages(likely[::-1][:_MOST_SCRIPTS])
    if sought:
        usages = [one for one in usages if one.is_about(sought) and share(one) >= _LEAST_SHARE]
        # Of two that match alike, the short one that is run often is the way to do it.
        for one in usages:
            one.score = share(one) * (one.times / (10 + len(one.terms))) ** 0.1
    return sorted(usages, key=lambda one: -one.score)[:_MOST_HITS]


def _scripts(
    db: sqlite3.Connection, filters: Filters
) -> list[tuple[sqlite3.Row, set[str], set[str]]]:
    """The calls that did not fail, each with its terms and those of the words before it."""
    scripts = []
    said: dict[int, str] = {}
    for row in recent_events(db, _WITH_CONTEXT, filters):
        if row["kind"] != kinds.CALL:
            said[row["thread"]] = row["text"][-_LONGEST:]
            continue
        call, before = Event.from_row(row), said.pop(row["thread"], "")
        outcome = {call.status, call.data.get("verdict")}
        # A server that was stopped in the end is on record as having failed.
        has_worked = call.data.get("stopped") or outcome.isdisjoint((kinds.FAILED, kinds.REFUSED))
        if has_worked and "server" not in call.data:
            scripts.append((row, set(terms(call.text[: 2 * _LONGEST])), set(terms(before))))
    return scripts


def _usages(scripts: list[tuple[sqlite3.Row, set[str]]]) -> list[_Usage]:
    """The different commands in scripts that come newest first, but for those that only look."""
    usages: dict[str, _Usage] = {}
    for row, said in scripts:
        root = row["root"] or os.curdir
        for command in (
            read_commands(row["text"], Event.from_row(row).data.get("cwd") or root) or ()
        ):
            if command.program and command.program not in LOOKERS:
                text = clip(" ".join(map(_shown, words_of(command))), _LONGEST)
                text = (
                    text.replace(f"{root}{os.sep}", "").replace(root, ".") if row["root"] else text
                )
                folder = os.path.relpath(command.folder, root)
                # Runs that differ in a number or an id are one command.
                key = re.sub(r"\w*\d\w*\d\w*", "0", text)
                usage = usages.setdefault(key, _Usage(text, row, folder * (folder[0] != ".")))
                usage.times += 1
                usage.context.update(said)
    return list(usages.values())


def _shown(word: str) -> str:
    if "\n" in word or (" " in word and len(word) > _LONGEST_PHRASE):
        return re.sub(r"(?s)^([\w-]+=)?.*", r"\1…", word, count=1)
    return shlex.quote(word) if " " in word else word
