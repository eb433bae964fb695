"""Giving a memory in place of the conversation that only dictated it."""

import sqlite3
from collections.abc import Sequence

from holdover.search.documents import TURN
from holdover.search.exchanges import Exchange, exchange_at, terms_of
from holdover.search.relevance import PromptTerms
from holdover.search.topics import Topic
from holdover.text.common_words import is_everyday

_LONGEST_REPLY = 40  # terms, of an answer that only acknowledges
_MOST_BESIDE = 1  # telling terms that a message may have beyond its memories, such as "remember"
_MADE_FROM = (
    "SELECT number FROM memory_occurrences AS said CROSS JOIN documents ON id = memory"
    " WHERE said.session = ? AND said.event = ? AND by_user AND volunteered"
)


def without_duplicates(
    databases: Sequence[sqlite3.Connection], topics: list[Topic], prompt: PromptTerms
) -> list[Topic]:
    """The topics in their order, with memories for the conversations that only dictate them."""
    told: list[Topic] = []
    for topic in topics:
        memories = _dictated(databases, topic) if topic.kind == TURN else []
        relevant = [one for one in memories if not one.terms.isdisjoint(prompt.distinctive)]
        for new in [Topic([memory]) for memory in relevant or memories] or [topic]:
            told += [new] * (not any(map(new.overlaps, told)))
    return told


def _dictated(databases: Sequence[sqlite3.Connection], conversation: Topic) -> list[Exchange]:
    """The memories made from a conversation, newest first, if it holds nothing else."""
    memories: list[Exchange] = []
    for turn in reversed(conversation.rows):
        if turn["type"] != "user":
            if turn["length"] > _LONGEST_REPLY:
                return []
            continue
        made = [
            memory
            for db in databases
            for (number,) in db.execute(_MADE_FROM, (turn["session"], turn["id"])).fetchall()
            if (memory := exchange_at(db, number))
        ]
        beside = set(terms_of(turn)).difference(*(memory.terms for memory in made))
        if not made or sum(not is_everyday(term) for term in beside) > _MOST_BESIDE:
            return []
        memories += made
    return memories
