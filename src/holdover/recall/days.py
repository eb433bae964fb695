"""Answering "what did I do yesterday" from the digests."""

import sqlite3
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from holdover.journal.threads import load_threads
from holdover.packing.items import clip
from holdover.search.bm25 import Question
from holdover.search.documents import Document
from holdover.search.filters import PROJECT, Filters
from holdover.search.query import Hit, Match, Part
from holdover.session.digests import Hour, hours_of
from holdover.session.topics import subject_terms
from holdover.text.dates import DAY, Period, without_period

DIGEST = "digest"

_MOST_DAYS, _MOST_SESSIONS = 7, 20
_LONGEST_TOPICS, _LONGEST_ACTIONS = 400, 300  # characters
_LATEST = "SELECT max(updated) FROM threads"


def day_hits(db: sqlite3.Connection, question: Question, filters: Filters) -> list[Hit]:
    """A hit for each active day, newest first, if the question names a time and no subject."""
    period = question.period
    if not (period and filters.admit(DIGEST)) or subject_terms(without_period(question.text)):
        return []
    hits: list[Hit] = []
    for day in _days(db, period):
        start = datetime.combine(day, time()).timestamp()
        since, until = max(start, filters.since or 0), min(start + DAY, filters.until or 1e18)
        if len(hits) < _MOST_DAYS and (parts := _sessions(db, since, until)):
            text = "\n".join(part.text for part in parts)
            document = Document(parts[0].id, DIGEST, text, since, session=parts[0].id)
            hits.append(replace(Match(0.0, PROJECT, document).as_hit(question), episode=parts))
    return hits


def _days(db: sqlite3.Connection, period: Period) -> list[date]:
    """Newest first. A date without a year is the latest such that had come by the last session."""
    first = period.first
    if not period.in_one_year:
        latest = date.fromtimestamp(db.execute(_LATEST).fetchone()[0] or DAY)
        year = latest.year - ((first.month, first.day) > (latest.month, latest.day))
        first = date(year, first.month, 1) + timedelta(first.day - 1)
    return [first + timedelta(n) for n in range((period.last - period.first).days, -1, -1)]


def _sessions(db: sqlite3.Connection, since: float, until: float) -> tuple[Part, ...]:
    parts = []
    threads = load_threads(db, "agent = '' AND updated >= ? AND started < ?", since, until)
    for thread in sorted(threads, key=lambda thread: thread.started):
        whole = Hour(thread, since)
        whole.events = [e for hour in hours_of(thread, since) for e in hour.events if e.at < until]
        topics, actions = "; ".join(whole.topics()), "; ".join(whole.actions())
        did = f" Did: {clip(actions, _LONGEST_ACTIONS)}" * bool(actions)
        if text := (clip(topics, _LONGEST_TOPICS) + did).strip():
            parts.append(Part("session", thread.session, text))
    more = len(parts) - _MOST_SESSIONS
    rest = [Part("more", "", f"{more} (see `holdover digest`)")] * (more > 0)
    return (*parts[:_MOST_SESSIONS], *rest)
