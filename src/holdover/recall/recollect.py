"""Automatic recall: the past decision that a prompt needs, if any, as packer items."""

from collections.abc import Sequence

from holdover.packing.items import MEMORY as MEMORY_PRIORITY
from holdover.packing.items import Item, Section
from holdover.recall.summary import summarise
from holdover.search.candidates import Admits, find_evidence
from holdover.search.dedupe import without_duplicates
from holdover.search.documents import MEMORY
from holdover.search.relevance import Evidence, PromptTerms
from holdover.search.topics import Topic
from holdover.store.workspace import Workspace
from holdover.text.similarity import overlap_of
from holdover.text.terms import terms

RECALLED = Section("From the past, newest first; the newer overrides the older", 60, fenced=True)

# In log odds. What was built can be read in the code, so it must be a surer match than a decision.
_THRESHOLD, _THRESHOLD_FOR_WORK = -0.6, 1.0
_ROOMS = (2_000, 1_000, 500)  # characters, for an item's renderings
_SAME_DECISION = 0.3  # the overlap of two topics' telling terms, if the later says that it revises
_SURELY_SAME, _FEWEST_SHARED = 0.5, 3
_LEAST_SHOWN = 0.4  # of the match
_BEYOND_CHANCE = 5.0  # the strength of a match with the words of the decision


def recollect(
    workspace: Workspace,
    text: str,
    admits: Admits = lambda exchange: True,
    among: Sequence[int] = (),
) -> list[Item]:
    """The one topic that clears the threshold for a text, after any amendment to it."""
    prompt = PromptTerms(text)
    found = (
        find_evidence(workspace.databases(), prompt, admits, among) if prompt.distinctive else []
    )
    best = max(found, key=lambda one: _log_odds(one, found), default=None)
    if not best or _log_odds(best, found) < _threshold(best.topic):
        return []
    topics = [*_amendment(workspace, best.topic, admits), best.topic]
    items = items_of(workspace, without_duplicates(workspace.databases(), topics, prompt), prompt)
    return items if _shows_the_match(items, best) else []


def items_of(workspace: Workspace, topics: list[Topic], prompt: PromptTerms) -> list[Item]:
    """The first has the most room, and all have shorter renderings for a tight budget."""
    sought, items = dict.fromkeys(prompt.distinctive, 1.0), []
    for rank, topic in enumerate(topics):
        summaries = [summarise(workspace, topic, sought, room) for room in _ROOMS[bool(rank) :]]
        renderings = list(dict.fromkeys(text for _, text in summaries))
        kind = "memories" if topic.kind == MEMORY else "recollections"
        items.append(Item(summaries[0][0], kind, RECALLED, MEMORY_PRIORITY + 5 - rank, renderings))
    return items


def _threshold(topic: Topic) -> float:
    return _THRESHOLD_FOR_WORK if topic.is_work else _THRESHOLD


def _shows_the_match(items: list[Item], evidence: Evidence) -> bool:
    """A long conversation has the prompt's words here and there, and its summary few of them."""
    shown = {term for item in items for term in terms(item.renderings[0])}
    held = sum(weight for term, weight in evidence.matched.items() if term in shown)
    return held >= _LEAST_SHOWN * sum(evidence.matched.values())


def _log_odds(one: Evidence, found: list[Evidence]) -> float:
    """Topics on the very same thing are no rivals, and nor are a decision and its amendment."""
    rivals = (
        other for other in found if other is not one and not _are_linked(one.topic, other.topic)
    )
    return one.log_odds(next((other.strength for other in rivals), 0.0))


def _amendment(workspace: Workspace, decision: Topic, admits: Admits) -> list[Topic]:
    """The latest topic that takes the decision up again, often in none of the prompt's words."""
    said = [document.text for one in decision.exchanges[::-1] for document in one.documents[::-1]]
    known = {row["id"] for one in decision.exchanges for row in one.rows}
    later = find_evidence(
        workspace.databases(),
        PromptTerms(" ".join(said)),
        lambda one: one.at >= decision.at and one.rows[0]["id"] not in known and admits(one),
    )
    amending = [
        one.topic
        for one in later
        if (_are_linked(decision, one.topic) and (one.topic.is_brief or one.topic.revises))
        or (one.strength >= _BEYOND_CHANCE and one.topic.revises)
    ]
    return sorted(amending, key=lambda topic: -topic.at)[:1]


def _are_linked(one: Topic, other: Topic) -> bool:
    first, second = one.telling, other.telling
    overlap = overlap_of(first, second) * (len(first & second) >= _FEWEST_SHARED)
    later = max(one, other, key=lambda topic: topic.at)
    return overlap >= _SURELY_SAME or (overlap >= _SAME_DECISION and later.revises)
