"""Evidence for promotion: each time that an idea was taught, saved or carried out.

Tool output, web pages, colleagues' memories and Holdover's own injections are never evidence.
"""

import json
import sqlite3
from collections.abc import Iterator
from functools import cached_property

from holdover.journal import events as kinds
from holdover.journal.events import LIVE, Event
from holdover.journal.table import load_events
from holdover.journal.threads import Thread
from holdover.memory import model, table
from holdover.pitfalls.cures import FOLDER, INSTEAD, STEP
from holdover.pitfalls.listing import list_pitfalls
from holdover.promotion.command_sequences import COMMANDS, find_procedures, steps_of
from holdover.promotion.wording import as_rule
from holdover.store.ids import stable_id
from holdover.store.workspace import Workspace
from holdover.text.rules import own_sentences
from holdover.text.sentences import LONGEST_TYPED
from holdover.text.similarity import fingerprint, is_duplicate
from holdover.text.stance import Stance

EVERYTHING = -1  # as a limit
MEMORY, REMEDY, PROCEDURE = "memory", "remedy", "procedure"
_OWN_CALL = "seq = ? AND state = 'live' AND NOT copy"
_LONGEST = 1_500  # characters of a memory that could be a rule
_WORTH_WEIGHING = (
    "state IN ('live', 'superseded') AND author = '' AND type != 'OPEN_THREAD'"
    f" AND length(content) <= {_LONGEST} ORDER BY at DESC LIMIT ?"
)
# A promotion is an instruction, so it holds the agent's commands and none of a tool's error text.
_REMEDIES = {
    STEP: "When `{command}` fails, run `{cure}`.",
    INSTEAD: "Run `{cure}` instead of `{command}`.",
    FOLDER: "Run `{command}` from the folder `{cure}`.",
}


class Occurrence:
    """One occurrence. `source` is the id by which `show` prints the original.

    `claim` is what it stands for, which differs from `text` for a lesson's quote.
    """

    memory: model.Memory | None = None
    routine = ""  # what makes commands the same, whatever their wording or order

    def __init__(self, kind: str, text: str, source: str, session: str, at: float, by: str) -> None:
        self.kind, self.text, self.claim, self.source = kind, text, text, source
        self.session, self.at, self.by = session, at, by
        self.steps: list[str] = []  # the commands of a remedy or a procedure

    @cached_property
    def stance(self) -> Stance:
        """What it is for and against."""
        return Stance(self.claim)

    @cached_property
    def key(self) -> str:
        """A hash that is the same whenever it is found again."""
        return stable_id(self.session, fingerprint(as_rule(self.claim)))

    @cached_property
    def marks(self) -> set[str]:
        """Hashes that tie it to a decision. The others hold when this occurrence is long gone."""
        gists = (self.claim, self.routine) if self.steps else (self.stance.gist() or self.claim,)
        lesson = [self.memory.id] if self.memory and model.is_lesson(self.memory) else []
        return {self.key, *map(mark_of, (*gists, *lesson))}


def mark_of(gist: str) -> str:
    """The hash of what an occurrence says, or of its lesson's id."""
    return stable_id("gist", gist)


def scan_sessions(db: sqlite3.Connection) -> None:
    """Note in `gleanings` where the procedures of each changed session are."""
    rows = db.execute(
        "SELECT threads.* FROM threads LEFT JOIN gleanings ON thread = id"
        " WHERE agent = '' AND threads.updated > coalesce(gleanings.updated, 0)"
    )
    for thread in [Thread(db, row) for row in rows.fetchall()]:
        found = (thread.id, thread.updated, json.dumps(_procedures(thread)))
        db.execute("INSERT OR REPLACE INTO gleanings VALUES (?, ?, '[]', ?)", found)


def find_occurrences(workspace: Workspace, most: int) -> list[Occurrence]:
    """The evidence in the pitfalls and in the latest `most` sessions and memories, oldest first."""
    found = [*_carried_out(workspace.db, most), *_cured(workspace.db), *_saved(workspace, most)]
    # Of the same words in one session, the user's are kept.
    by_key = {one.key: one for one in sorted(found, key=lambda one: one.by == model.USER)}
    return sorted(by_key.values(), key=lambda occurrence: (occurrence.at, occurrence.key))


def _procedures(thread: Thread) -> list[list[int]]:
    events = [call for one in (*COMMANDS, kinds.EDIT) for call in thread.actions(one, EVERYTHING)]
    events += thread.latest(kinds.PROMPT, EVERYTHING)
    events.sort(key=lambda event: (event.position, event.seq))
    return [[call.seq for call in procedure] for procedure in find_procedures(events)]


def _carried_out(db: sqlite3.Connection, most: int) -> Iterator[Occurrence]:
    rows = db.execute(
        "SELECT session, routines FROM gleanings JOIN threads ON id = thread"
        " WHERE routines != '[]' ORDER BY threads.updated DESC LIMIT ?",
        (most,),
    )
    for session, routines in rows.fetchall():
        for numbers in json.loads(routines):
            calls = [one for seq in numbers for one in load_events(db, _OWN_CALL, seq)]
            if len(calls) == len(numbers) and find_procedures(calls):
                steps = steps_of(calls)
                text = "Run " + ", then ".join(f"`{step}`" for step in steps) + "."
                found = Occurrence(PROCEDURE, text, calls[0].id, session, calls[0].at, model.AGENT)
                found.steps, found.routine = steps, "\n".join(sorted(steps))
                yield found


def _cured(db: sqlite3.Connection) -> Iterator[Occurrence]:
    for pitfall in list_pitfalls(db):
        example = pitfall.example
        if example.cure_kind not in _REMEDIES:
            continue
        text = _REMEDIES[example.cure_kind].format(command=example.command, cure=example.cure)
        for failure in pitfall.occurrences:
            source = failure.cure_event or failure.event
            found = Occurrence(REMEDY, text, source, failure.session, failure.at, model.AGENT)
            found.steps, found.routine = [example.cure], pitfall.id
            yield found


def _saved(workspace: Workspace, most: int) -> Iterator[Occurrence]:
    memories = {memory.id: memory for memory in table.select(workspace, _WORTH_WEIGHING, most)}
    for memory in memories.values():
        is_lesson = model.is_lesson(memory)
        if memory.verification.get("status") == model.NEEDS_REVIEW:
            continue
        if memory.by == model.HOLDOVER and not is_lesson:  # a guess from tool calls
            continue
        said = table.occurrences(workspace, memory)
        heir = memories.get(memory.superseded_by) if is_lesson else None
        if heir and any(one in said for one in table.occurrences(workspace, heir)):
            continue  # it was refined, and the new wording has its quotes
        for one in said:
            if occurrence := _occurrence(workspace.db, memory, one):
                occurrence.memory = memory
                occurrence.claim = memory.content if is_lesson else occurrence.text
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
    own = text if said["by_user"] else prompt and _users_own(text, prompt)
    if own and prompt and (prompt.copy or prompt.state != LIVE):
        return None
    if own:
        source, at = (prompt.id, prompt.at) if prompt else (memory.id, said["at"])
        return Occurrence(MEMORY, own, source, session, at, model.USER)
    if memory.type == model.USER_PREFERENCE or model.is_lesson(memory):
        return None  # nothing that an agent says shows what the user prefers
    return Occurrence(MEMORY, text, memory.id, session, said["at"], model.AGENT)


def _users_own(statement: str, prompt: Event) -> str:
    """The sentence of a prompt that an agent has merely written down, or ''."""
    is_own = len(prompt.text) <= LONGEST_TYPED and not prompt.data.get("name")
    for sentence in own_sentences(prompt.text) if is_own else ():
        if not sentence.endswith(("?", "？")) and is_duplicate(statement, sentence):
            return sentence
    return ""
