"""Evidence for promotion: each time that an idea was said, saved or carried out.

A session is scanned once, and `gleanings` notes where its evidence is. Tool output, web pages,
colleagues' memories and Holdover's own injections are never evidence.
"""

import json
import re
import sqlite3
import time
from collections.abc import Iterable, Iterator
from functools import cached_property

from holdover.journal import events as kinds
from holdover.journal.events import LIVE, Event
from holdover.journal.table import load_events
from holdover.journal.threads import Thread
from holdover.memory import model, table
from holdover.promotion import rule_detection
from holdover.promotion.command_sequences import find_routines, is_remedy, steps_of
from holdover.promotion.rule_detection import WEAK_RULE, remarks_in
from holdover.search.index import read_state, write_state
from holdover.store.ids import stable_id
from holdover.store.workspace import Workspace
from holdover.text.similarity import fingerprint
from holdover.text.stance import Stance, is_near

EVERYTHING = -1  # as a limit
_COMMANDS = (kinds.SHELL, kinds.CHECK, kinds.OUTWARD)
MEMORY, REMEDY, PROCEDURE = "memory", "remedy", "procedure"  # sorts, beside those of a remark
_LONGEST = 1_500  # characters of a memory that could be a rule
_WORTH_WEIGHING = (
    "state IN ('live', 'superseded') AND author = '' AND type != 'OPEN_THREAD'"
    f" AND length(content) <= {_LONGEST} ORDER BY at DESC LIMIT ?"
)


def scan_sessions(
    db: sqlite3.Connection, most: int = EVERYTHING, seconds: float = float("inf")
) -> None:
    """Search the sessions that changed, and at most so many events of each kind in one."""
    deadline = time.monotonic() + seconds
    rows = db.execute(
        "SELECT threads.*, prompts, routines FROM threads LEFT JOIN gleanings ON thread = id"
        " WHERE agent = '' AND threads.updated > coalesce(gleanings.updated, 0)"
        " ORDER BY threads.updated DESC LIMIT ?",
        (most,),
    )
    for row in rows.fetchall():
        thread = Thread(db, row)
        prompts = _prompts(thread, most)
        found = (json.dumps([entry for entry, _ in prompts]), json.dumps(_routines(thread, most)))
        known = json.loads(row["prompts"] or "[]")
        new = [remark for entry, said in prompts if entry not in known for remark in said]
        is_gone = any(old not in [entry for entry, _ in prompts] for old in known)
        if is_gone or found[1] != (row["routines"] or "[]") or _may_count(db, new):
            write_state(db, "surveyed", -1)
        save = "INSERT OR REPLACE INTO gleanings VALUES (?, ?, ?, ?)"
        db.execute(save, (thread.id, thread.updated, *found))
        if time.monotonic() > deadline:
            break


def hashed(terms: Iterable[str]) -> list[str]:
    """Terms in a form that can be compared, and is too short to keep a purged word."""
    return sorted(stable_id(term)[:3] for term in terms)


class Occurrence:
    """One occurrence. `source` is the id by which `show` prints the original."""

    memory: model.Memory | None = None
    trigger = ""  # the check that a remedy cured

    def __init__(self, sort: str, text: str, source: str, session: str, at: float, by: str) -> None:
        self.sort, self.text, self.source = sort, text, source
        self.session, self.at, self.by = session, at, by
        self.steps: list[str] = []  # the commands of a remedy or a procedure

    @cached_property
    def stance(self) -> Stance:
        """What it is for and against."""
        return Stance(self.text)

    @cached_property
    def key(self) -> str:
        """A hash that is the same whenever it is found again."""
        return stable_id(self.session, fingerprint(rule_detection.as_rule(self.text)))

    @cached_property
    def marks(self) -> set[str]:
        """Hashes that tie it to a decision. The second holds when this occurrence is long gone."""
        gist = self.text if self.steps else self.stance.gist()
        return {self.key, stable_id("gist", gist or self.text)}


def find_occurrences(workspace: Workspace, most: int) -> list[Occurrence]:
    """The evidence in the latest `most` sessions and memories, oldest first."""
    db = workspace.db
    rows = db.execute(
        "SELECT session, prompts, routines FROM gleanings JOIN threads ON id = thread"
        " WHERE prompts != '[]' OR routines != '[]' ORDER BY threads.updated DESC LIMIT ?",
        (most,),
    ).fetchall()
    found = [s for row in rows for s in (*_said(db, row), *_done(db, row))]
    forgotten = _forgotten(workspace)
    # Of the same words in one session, the user's are kept; and of those the saved ones, which
    # know whether they have been corrected.
    found = sorted([*found, *_saved(workspace, most)], key=lambda s: s.by == model.USER)
    by_key = {occurrence.key: occurrence for occurrence in found}
    kept = [s for s in by_key.values() if s.memory or s.source not in forgotten]
    return sorted(kept, key=lambda occurrence: (occurrence.at, occurrence.key))


def _may_count(db: sqlite3.Connection, remarks: list[tuple[str, str]]) -> bool:
    """Nearly every session has a passing remark, which counts only if it is near a known idea."""
    if not remarks or any(sort != WEAK_RULE for sort, _ in remarks):
        return bool(remarks)
    subjects = [set(subject.split(",")) for subject in str(read_state(db, "subjects", "")).split()]
    said = (set(hashed(Stance(text).terms)) for _, text in remarks)
    return bool(subjects) and any(is_near(one, subject) for one in said for subject in subjects)


def _prompts(thread: Thread, most: int) -> list[tuple[list[int], list[tuple[str, str]]]]:
    """Each message with remarks, as its number and whether it opens the session, and those."""
    opening = [prompt.seq for prompt in thread.first(kinds.PROMPT)]
    # A name means that several people speak, and then none of them need be the user.
    own = (p for p in thread.latest(kinds.PROMPT, most) if not (p.copy or p.data.get("name")))
    return [
        ([prompt.seq, prompt.seq in opening], remarks)
        for prompt in own
        if (remarks := remarks_in(prompt.text, opens_session=prompt.seq in opening))
    ]


def _routines(thread: Thread, most: int) -> list[list[int]]:
    calls = [call for action in _COMMANDS for call in thread.actions(action, most)]
    if len(calls) < 2:
        return []
    events = calls + thread.actions(kinds.EDIT, most) + thread.latest(kinds.PROMPT, most)
    events.sort(key=lambda event: (event.position, event.seq))
    return [[call.seq for call in routine] for routine in find_routines(events)]


def _said(db: sqlite3.Connection, row: sqlite3.Row) -> Iterator[Occurrence]:
    for seq, opens_session in json.loads(row["prompts"]):
        for prompt in _events(db, [seq]):
            for sort, text in rule_detection.remarks_in(prompt.text, opens_session=opens_session):
                yield Occurrence(sort, text, prompt.id, row["session"], prompt.at, model.USER)


def _done(db: sqlite3.Connection, row: sqlite3.Row) -> Iterator[Occurrence]:
    for numbers in json.loads(row["routines"]):
        calls = _events(db, numbers)
        if len(calls) < len(numbers) or any(call.copy for call in calls):
            continue
        # An old failure's output may have expired, so a remedy is known by its repeated check too.
        cures = is_remedy(calls) or steps_of(calls[:1]) == steps_of(calls[-1:]) != steps_of(calls)
        trigger = steps_of(calls[:1])[-1] if cures else ""
        steps = [step for step in steps_of(calls[cures:]) if step != trigger]
        if not steps:
            continue
        text = "run " + ", then ".join(f"`{step}`" for step in steps)
        text = f"When `{trigger}` fails, {text}." if cures else f"{text.replace('r', 'R', 1)}."
        proof = calls[cures]
        occurrence = Occurrence(
            REMEDY if cures else PROCEDURE, text, proof.id, row["session"], proof.at, model.AGENT
        )
        occurrence.steps, occurrence.trigger = steps, trigger
        yield occurrence


def _saved(workspace: Workspace, most: int) -> Iterator[Occurrence]:
    for memory in table.select(workspace, _WORTH_WEIGHING, most):
        if memory.verification.get("status") == model.NEEDS_REVIEW:
            continue
        if memory.type == model.FAILED_APPROACH and memory.by == model.HOLDOVER:
            continue
        for said in table.occurrences(workspace, memory):
            if occurrence := _occurrence(workspace.db, memory, said):
                occurrence.memory = memory
                yield occurrence


def _occurrence(
    db: sqlite3.Connection, memory: model.Memory, said: table.Occurrence
) -> Occurrence | None:
    row = db.execute(
        "SELECT events.*, agent FROM events JOIN threads ON threads.id = thread"
        " WHERE events.id = ? AND session = ? AND kind = 'prompt'",
        (said["event"], said["session"]),
    ).fetchone()
    prompt = Event.from_row(row) if row and not row["agent"] else None
    text, session = said["wording"], said["session"]
    own = text if said["by_user"] else prompt and rule_detection.users_own(text, prompt)
    if own and prompt and (prompt.copy or prompt.state != LIVE):
        return None
    if own:
        source, at = (prompt.id, prompt.at) if prompt else (memory.id, said["at"])
        return Occurrence(MEMORY, own, source, session, at, model.USER)
    if memory.type == model.USER_PREFERENCE:
        return None  # nothing that an agent says shows what the user prefers
    if memory.by == model.HOLDOVER:
        text = re.sub(r" with “.*”,", ",", text)  # it quotes a tool's output
    return Occurrence(MEMORY, text, memory.id, session, said["at"], model.AGENT)


def _forgotten(workspace: Workspace) -> set[str]:
    """The messages from which a memory was made that has since been forgotten."""
    query = (
        "SELECT event FROM memories JOIN memory_occurrences ON memory = id"
        " WHERE state = 'forgotten' AND by_user"
    )
    return {row[0] for db in workspace.databases() for row in db.execute(query)}


def _events(db: sqlite3.Connection, numbers: list[int]) -> list[Event]:
    return [one for seq in numbers for one in load_events(db, "seq = ? AND state = 'live'", seq)]
