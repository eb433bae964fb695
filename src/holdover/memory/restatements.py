"""The messages that say a memory and nothing else. They go out of search with it."""

from functools import cache

from holdover.journal.events import PROMPT
from holdover.journal.lookup import event_with_text
from holdover.memory.corrections import acknowledgements
from holdover.memory.model import Memory, is_lesson
from holdover.memory.table import occurrences
from holdover.store.workspace import Workspace
from holdover.text.sentences import sentences
from holdover.text.similarity import Wording, subject
from holdover.text.word_lists import CORRECTION_FILLER

_ASIDE = 80  # characters; a message with more than this beside the statement is not even read
_FRAMING = """remember note noted record keep mind future reference memory save saved rule project
    fyi btw thanks hey ok okay sure understood got good"""
_SAID_BACK = 1 / 3  # of the statement's terms, at least
_PARAPHRASE = 1  # term that an answer may add in a sentence that says the statement back


def restatements(workspace: Workspace, memory: Memory) -> list[str]:
    """The ids of the prompts that only state the memory, and of answers that only say it back."""
    db, ids = workspace.db, []
    for said in occurrences(workspace, memory):
        prompt = event_with_text(db, said["event"])
        wording = memory.content if is_lesson(memory) else said["wording"]  # a quote can say more
        if not prompt or prompt.kind != PROMPT or len(prompt.text) > len(wording) + _ASIDE:
            continue
        # A sentence of common words alone, such as "Do it again", has no subject and says more.
        if _says_only(prompt.text, wording, 0) and all(map(subject, sentences(prompt.text))):
            answers = (event_with_text(db, one) for one in acknowledgements(db, prompt.id, wording))
            ids.append(prompt.id)
            ids += [one.id for one in answers if one and _says_back(one.text, wording)]
    return list(dict.fromkeys(ids))


def _says_back(answer: str, statement: str) -> bool:
    """A remark such as "Now the tests" shares a word or two with the statement, and is not it."""
    stated = subject(statement)
    is_enough = len(subject(answer) & stated) >= _SAID_BACK * len(stated)
    is_denial = _is_negated(answer) and not _is_negated(statement)
    return is_enough and not is_denial and _says_only(answer, statement, _PARAPHRASE)


def _is_negated(text: str) -> bool:
    return "not" in Wording(text).exact


def _says_only(text: str, statement: str, leeway: int) -> bool:
    stated = subject(statement)
    return all(
        len(about - stated - _framing()) <= min(leeway, len(about & stated))
        for about in map(subject, sentences(text))
    )


@cache
def _framing() -> set[str]:
    return subject(" ".join([_FRAMING, *CORRECTION_FILLER]))
