"""Saving, correcting and withdrawing memories as the user's prompts ask."""

from holdover.journal.events import PROMPT, Event
from holdover.journal.threads import Thread
from holdover.memory import model
from holdover.memory.corrections import corrected_by, sounds_like_correction, withdrawn_by
from holdover.memory.edit import forget
from holdover.memory.model import Memory
from holdover.memory.save import Saved, neighbours, save_derived
from holdover.memory.table import select
from holdover.memory.validate import draft
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace
from holdover.text.rule_cues import WITHDRAWALS
from holdover.text.rules import lasting_statements, own_sentences
from holdover.text.sentences import has_cue, lower

_SHORT_MESSAGE = 400  # characters


def apply_prompt(workspace: Workspace, thread: Thread, prompt: Event) -> list[Saved]:
    """Save what a message asks to have kept. Applying it twice changes nothing."""
    remarks = own_sentences(prompt.text) if len(prompt.text) <= _SHORT_MESSAGE else []
    for sentence in remarks:
        _withdraw(workspace, thread, prompt, sentence)
    drafts = []
    for statement in lasting_statements(prompt.text):
        scope = model.USER_SCOPE if statement.everywhere else model.PROJECT_SCOPE
        kind = model.USER_PREFERENCE if statement.is_rule else ""
        for memory in _drafted(workspace, prompt, statement.text, kind, scope):
            memory.tentative = statement.tentative
            drafts.append(memory)
    if not drafts:
        drafts = [memory for remark in remarks for memory in _correction(workspace, prompt, remark)]
    return [
        saved for memory in drafts if (saved := save_derived(workspace, memory, thread, prompt))
    ]


def _drafted(workspace: Workspace, prompt: Event, text: str, kind: str, scope: str) -> list[Memory]:
    try:
        # Its files are stamped when the turn has ended, by when the agent may have edited them.
        memory = draft(workspace, text, model.USER, type=kind, scope=scope, as_of=prompt.at + 3600)
    except HoldoverError:  # it held nothing but a secret
        return []
    memory.at = prompt.at
    return [memory]


def _correction(workspace: Workspace, prompt: Event, sentence: str) -> list[Memory]:
    """A remark such as "actually, the port is 81, not 80" counts if a memory says otherwise."""
    is_passing = has_cue(sentence.lower(), ("for now", "this time", " here", " this "))
    if sentence.endswith("?") or is_passing or not sounds_like_correction(sentence):
        return []
    for memory in _drafted(workspace, prompt, sentence, "", model.PROJECT_SCOPE):
        if old := corrected_by(memory, neighbours(workspace, sentence)):
            memory.type, memory.scope, memory.tentative = old.type, old.scope, old.tentative
            return [memory]
    return []


def _withdraw(workspace: Workspace, thread: Thread, prompt: Event, sentence: str) -> None:
    lowered = lower(sentence)
    if not has_cue(lowered, WITHDRAWALS) or "?" in lowered:
        return
    if has_cue(lowered, ("n't forget", "not forget", "never forget")):
        return
    previous = [event.id for event in thread.latest(PROMPT, before=prompt.position)]
    just_said = select(
        workspace, "session = ? AND source = ? AND by = 'user' AND state = 'live'",
        thread.session, previous[0] if previous else None,
    )  # fmt: skip
    for memory in withdrawn_by(sentence, prompt.at, neighbours(workspace, sentence), just_said):
        forget(workspace, memory, model.USER)
