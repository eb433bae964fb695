"""Finding the few topics of the past that a text is likeliest to be about."""

import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence

from holdover.search.exchanges import Exchange, exchange_at
from holdover.search.postings import USUAL_BLOCK, Postings, rates_of, surprise
from holdover.search.relevance import Evidence, PromptTerms
from holdover.search.topics import Topic, topic_from

Admits = Callable[[Exchange], bool]

_TRIED, _WEIGHED = 24, 6  # blocks, in each database
_NEARLY = 0.6  # of the best match in a block; the topic begins at the first that has so much
_VOLUNTEERED = "SELECT number FROM documents WHERE number BETWEEN ? AND ? AND volunteered"


def find_evidence(
    databases: Sequence[sqlite3.Connection],
    prompt: PromptTerms,
    admits: Admits = lambda exchange: True,
    among: Sequence[int] = (),
) -> list[Evidence]:
    """The strongest first. With `among`, only those documents of the first database are tried."""
    stores = [Postings(db, prompt.distinctive) for db in databases]
    rates = rates_of(prompt.distinctive, stores)
    weights = {term: surprise(rate, USUAL_BLOCK) for term, rate in rates.items()}
    topics: list[Topic] = []
    for store in stores[: 1 if among else None]:
        blocks = [range(n, n + 1) for n in among] or store.likeliest(weights, _TRIED)
        topics += _topics(store.db, blocks, weights, admits)
    return sorted((Evidence(one, prompt, rates) for one in topics), key=lambda one: -one.strength)


def _topics(
    db: sqlite3.Connection, blocks: Iterable[range], weights: Mapping[str, float], admits: Admits
) -> list[Topic]:
    found: list[Topic] = []
    for block in blocks:
        topic = _topic_in(list(filter(admits, _exchanges_in(db, block))), weights)
        if topic and not any(map(topic.overlaps, found)):
            found.append(topic)
        if len(found) == _WEIGHED:
            break
    return found


def _exchanges_in(db: sqlite3.Connection, block: range) -> list[Exchange]:
    found: list[Exchange] = []
    for (number,) in db.execute(_VOLUNTEERED, (block.start, block.stop - 1)).fetchall():
        is_new = not found or number > found[-1].rows[-1]["number"]
        if is_new and (exchange := exchange_at(db, number)):
            found.append(exchange)
    return found


def _topic_in(exchanges: list[Exchange], weights: Mapping[str, float]) -> Topic | None:
    """The one around the best match, unless it was never answered."""
    best = max(exchanges, key=lambda one: one.match(weights), default=None)
    if not best or not best.match(weights):
        return None
    first = next(one for one in exchanges if one.match(weights) >= _NEARLY * best.match(weights))
    topic = topic_from(first, weights)
    topic = topic if topic.overlaps(Topic([best])) else topic_from(best, weights)
    return topic if any(one.conclusion for one in topic.exchanges) else None
