"""Answering "what did I do yesterday" from the digests."""

import re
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
from holdover.text.dates import Period, dates_in, period_in, without_period
from holdover.text.terms import terms

DIGEST = "digest"

_MOST_DAYS, _MOST_SESSIONS = 7, 20
_LONGEST_TOPICS, _LONGEST_ACTIONS = 400, 300  # characters
_ACTIVE = "SELECT min(started), max(updated) FROM threads WHERE started > 0"
_ASKING = set(terms("done happen work go day accomplish recap summary summarize summarise since"))
_YEAR = timedelta(364)
_RANGE = r"\b(?:between|from) (.{1,40}?) (?:and|to|until|through) (.{1,40})"
_EARLIEST, _LATEST = date(1971, 1, 1), date(3000, 1, 1)  # what every system's clock can express


def asks_only_when(question: Question) -> bool:
    """Whether it names a time, even an impossible one, and asks nothing but what happened."""
    is_dated = question.period or re.search(r"\d", "".join(dates_in(question.text)))
    return bool(is_dated) and _ASKING.issuperset(terms(without_period(question.text)))


def day_hits(db: sqlite3.Connection, question: Question, filters: Filters) -> list[Hit]:
    """A hit for each active day, newest first, if the question names a time and no subject."""
    is_asked = question.period or (DIGEST in filters.types and not question.text)
    if not (is_asked and filters.admit(DIGEST)):
        return []
    if subject_terms(without_period(question.text)) - _ASKING:
        return []
    filters = within_period(db, question, filters)
    hits: list[Hit] = []
    for day in _days(db, filters):
        span = _narrowed(filters, Period(day, day))
        since, until = span.since or 0, span.until or 0
        if since >= until or not (parts := _sessions(db, since, until)):
            continue
        if len(hits) == _MOST_DAYS:
            rest = Part("more", "", f"{day} and before; ask for those days")
            return [*hits[:-1], replace(hits[-1], episode=(*hits[-1].episode, rest))]
        text = "\n".join(part.text for part in parts)
        document = Document(parts[0].id, DIGEST, text, since, session=parts[0].id)
        hits.append(replace(Match(0.0, PROJECT, document).as_hit(question), episode=parts))
    return hits


def within_period(db: sqlite3.Connection, question: Question, filters: Filters) -> Filters:
    """The filters, narrowed to the days that the question names.

    A date without a year is the latest such that had come by the last session.
    """
    if not question.period:
        return filters
    latest = db.execute(_ACTIVE).fetchone()[1]
    today, text = date.fromtimestamp(latest) if latest else date.today(), question.text.lower()
    period = question.period.latest_by(today)
    if found := re.search(_RANGE, text):
        start, end = period_in(found[1]), period_in(found[2])
        if start and end:
            period = start.latest_by(end.last if end.in_one_year else today)
            # The end may be still to come, so it is sought in the year after the start.
            period = period._replace(last=end.latest_by(_clamped(period.first) + _YEAR).last)
    elif re.search(r"\bsince\b", text):
        period = period._replace(last=date.today())
    return _narrowed(filters, period)


def _narrowed(filters: Filters, period: Period) -> Filters:
    since, until = (
        datetime.combine(day, time()).timestamp()
        for day in (_clamped(period.first), _clamped(period.last) + timedelta(1))
    )
    return replace(
        filters, since=max(since, filters.since or 0), until=min(until, filters.until or until)
    )


def _clamped(day: date) -> date:
    return min(max(day, _EARLIEST), _LATEST)


def _days(db: sqlite3.Connection, filters: Filters) -> list[date]:
    """Those between the first and the last session that the filters allow, newest first."""
    started, updated = db.execute(_ACTIVE).fetchone()
    if not started:
        return []
    since, until = max(started, filters.since or 0), min(updated, filters.until or updated)
    if since > until:
        return []
    first, last = date.fromtimestamp(since), date.fromtimestamp(until)
    return [last - timedelta(n) for n in range((last - first).days + 1)]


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
