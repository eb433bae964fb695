"""Topic boundaries in a conversation, and later amendments to a decision.

An amendment often has none of the prompt's terms, so it is looked for with the decision's.
"""

import sqlite3
from collections.abc import Sequence
from itertools import pairwise

from holdover.search.documents import TURN, load_documents
from holdover.search.episodes import (
    Episode,
    RowFilter,
    best_first,
    find_episodes,
    rows_between,
    terms_of,
)
from holdover.search.relevance import QueryTerms
from holdover.text.common_words import is_everyday
from holdover.text.rule_cues import revises

_FOLLOWED = 24  # turns read on, past the last that matched
_STRONG = 0.5  # the share of the best turn's matches that puts a turn at the heart of the topic
_OPENING = 40  # terms of a turn, which show what it is about
_NEW_TOPIC = 3  # telling terms that an exchange needs to change the subject
_SAME_TOPIC = 0.3  # the share of those that the topic must have had
_SOUGHT_BONUS = 2
_MOST_ASIDES = 2  # exchanges in a row
_LIKELY_AMENDMENT = 0.2  # beside the decision itself, which has every one of its terms
_AMENDMENT_OVERLAP = 6.0
_SURELY_SAME = 12.0  # then it is the last word, whether or not it says that something changes
_MOST = 2


def expand_to_topic(episode: Episode, query_terms: QueryTerms, row_filter: RowFilter) -> Episode:
    """An episode followed to its outcome, which seldom repeats the words that it began with."""
    if episode.kind != TURN:
        return episode
    end = episode.rows[-1]["number"]
    following = row_filter(episode.db, rows_between(episode.db, end + 1, end + _FOLLOWED))
    rows = _on_topic(episode.rows + following, {one.term for one in query_terms.distinctive})
    return Episode(episode.db, rows, episode.score)


def amendments(
    databases: Sequence[sqlite3.Connection], decision: Episode, row_filter: RowFilter
) -> list[Episode]:
    """The newest few episodes that take the topic up again."""
    known = {row["id"] for row in decision.rows}

    def later(db: sqlite3.Connection, rows: list[sqlite3.Row]) -> list[sqlite3.Row]:
        return row_filter(db, [r for r in rows if r["at"] >= decision.at and r["id"] not in known])

    query_terms = QueryTerms.of_decision([term for row in decision.rows for term in terms_of(row)])
    found = [
        expand_to_topic(episode, query_terms, later)
        for episode in find_episodes(databases, query_terms, later, _LIKELY_AMENDMENT)
        if episode.score >= _SURELY_SAME
        or (episode.score >= _AMENDMENT_OVERLAP and _revises(episode))
    ]
    return sorted(best_first(found), key=lambda episode: -episode.at)[:_MOST]


def _on_topic(rows: list[sqlite3.Row], sought: set[str]) -> list[sqlite3.Row]:
    """From the first exchange that matches strongly to the last that is still on its topic.

    Stopping early is the worse mistake, since it passes off a rejected proposal as the outcome.
    """
    matches = [len(sought.intersection(terms_of(row))) for row in rows]
    strong = [at for at, count in enumerate(matches) if count >= _STRONG * max(matches)]
    bounds = [0, *(at for at, row in enumerate(rows) if at and row["type"] == "user"), len(rows)]
    start = max(at for at in bounds if at <= strong[0])
    end = min(at for at in bounds if at > strong[-1])
    topic, asides = {term for row in rows[start:end] for term in terms_of(row)}, 0
    following = [at for at in bounds if at >= end]
    for first, after in pairwise(following):
        if _continues(rows[first:after], topic, sought):
            topic.update(term for row in rows[end:after] for term in terms_of(row))
            end, asides = after, 0
        elif (asides := asides + 1) > _MOST_ASIDES:
            break
    return rows[start:end]


def _continues(exchange: list[sqlite3.Row], topic: set[str], sought: set[str]) -> bool:
    said = {term for row in (exchange[0], exchange[-1]) for term in terms_of(row)[:_OPENING]}
    distinctive = {term for term in said if not is_everyday(term)}
    shared = len(distinctive & topic) + _SOUGHT_BONUS * len(distinctive & sought)
    return len(distinctive) < _NEW_TOPIC or shared >= _SAME_TOPIC * len(distinctive)


def _revises(episode: Episode) -> bool:
    documents = load_documents(episode.db, [row["number"] for row in episode.rows])
    return any(revises(document.text) for document in documents)
