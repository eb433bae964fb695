"""Which hit comes first: a memory before its source, and the newer of two that may conflict."""

from __future__ import annotations

from dataclasses import replace

from holdover.memory.likeness import RELATED, overlap
from holdover.search.documents import MEMORY, TURN
from holdover.search.hits import Hit

_MOST_COMPARED = 20
_LEAD_IN = 30  # characters, as of "Please remember that"


def without_sources(hits: list[Hit]) -> list[Hit]:
    """The hits, less each message that says only what a memory among them does."""
    memories = [hit for hit in hits if hit.kind == MEMORY][:_MOST_COMPARED]
    kept: dict[str, Hit] = {}
    for hit in hits:
        memory = next((memory for memory in memories if _is_source(hit, memory)), hit)
        kept.setdefault(memory.id, replace(memory, score=hit.score))
    return list(kept.values())


def newest_first(hits: list[Hit]) -> list[Hit]:
    """The hits, with memories on one subject in order of date. Scores stay in their places."""
    ordered = list(hits)
    places = [place for place, hit in enumerate(hits) if hit.kind == MEMORY][:_MOST_COMPARED]
    while places:
        best = hits[places[0]]
        rivals = [p for p in places[1:] if _are_rivals(best, hits[p])]
        group = [places[0], *rivals]
        by_date = sorted((hits[place] for place in group), key=lambda hit: hit.time, reverse=True)
        for place, hit in zip(group, by_date, strict=True):
            ordered[place] = replace(hit, score=hits[place].score)
        places = [place for place in places if place not in group]
    return ordered


def _are_rivals(best: Hit, other: Hit) -> bool:
    # One that matches the question far less well is about something else, such as another port.
    return other.score >= best.score / 2 and overlap(best.text, other.text) >= RELATED


def _is_source(hit: Hit, memory: Hit) -> bool:
    is_own_message = hit.kind == TURN and hit.type == "user" and hit.session == memory.session
    return (
        is_own_message and memory.text in hit.text and len(hit.text) <= len(memory.text) + _LEAD_IN
    )
