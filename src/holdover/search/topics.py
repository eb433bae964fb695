"""Topics: the exchanges on one subject, from the problem to its outcome."""

from __future__ import annotations

import sqlite3
from collections.abc import Mapping
from functools import cached_property

from holdover.search.documents import TURN
from holdover.search.exchanges import Exchange, terms_of
from holdover.text.common_words import is_everyday
from holdover.text.pasted import typed_text
from holdover.text.rule_cues import revises

_MOST_EXCHANGES = 12  # that are read on
_OPENING = 40  # terms of a turn, which show what it is about
_SAME_SUBJECT = 0.25  # the share of an exchange's telling terms that the topic must have had
_NEARLY = 0.7  # of the first exchange's match
_MOST_IN_BRIEF = 200  # telling terms


class Topic:
    """A memory, a commit, or exchanges of one conversation. `rows` leaves narration out."""

    def __init__(self, exchanges: list[Exchange]) -> None:
        self.exchanges = exchanges
        self.rows: list[sqlite3.Row] = [row for one in exchanges for row in one.findings]
        self.db, self.kind, self.at = exchanges[0].db, exchanges[0].kind, exchanges[-1].at
        self.session = exchanges[0].session

    @cached_property
    def telling(self) -> set[str]:
        """Its terms, less the everyday ones."""
        return {term for one in self.exchanges for term in one.terms if not is_everyday(term)}

    @cached_property
    def is_work(self) -> bool:
        """Whether the agent edited files."""
        return self.kind == TURN and any(one.has_work for one in self.exchanges)

    @property
    def is_brief(self) -> bool:
        """Long talks and reports of work share words by chance, and all say what "is now" so."""
        return self.kind != TURN or (not self.is_work and len(self.telling) <= _MOST_IN_BRIEF)

    @cached_property
    def revises(self) -> bool:
        """Whether it says that something has changed. If it is not brief, its opening must."""
        said = [document for one in self.exchanges for document in one.documents]
        if self.is_brief:
            return any(revises(document.text) for document in said)
        return said[0].type == "user" and revises(typed_text(said[0].text))

    def overlaps(self, other: Topic) -> bool:
        """Whether the two share a document."""
        return not {row["id"] for row in self.rows}.isdisjoint(row["id"] for row in other.rows)


def topic_from(first: Exchange, sought: Mapping[str, float]) -> Topic:
    """An exchange followed to its outcome, past any asides. `sought` has the terms' weights.

    A discussion seldom ends in the words that it began with, so it is followed loosely. Once the
    agent has done the work, the next message is a new task unless it matches about as well.
    """
    exchanges, known, one, is_talk = [first], first.terms | sought.keys(), first, True
    for _ in range(_MOST_EXCHANGES * (first.kind == TURN)):
        if not one.following:
            break
        is_talk, one = is_talk and not one.has_work, one.following
        subject = _subject(one)
        if is_talk:
            belongs = len(subject & known) >= _SAME_SUBJECT * len(subject)
            belongs |= len(subject & sought.keys()) > 1
        else:
            belongs = one.match(sought) >= _NEARLY * first.match(sought)
        if belongs:
            exchanges.append(one)
            known |= one.terms
    return Topic(exchanges)


def _subject(exchange: Exchange) -> set[str]:
    ends = filter(None, (exchange.asked, exchange.conclusion))
    return {term for row in ends for term in terms_of(row)[:_OPENING] if not is_everyday(term)}
