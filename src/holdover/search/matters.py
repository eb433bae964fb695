"""Where a matter begins and ends, in a conversation that has several."""

from __future__ import annotations

from holdover.search.documents import TURN
from holdover.search.episodes import Episode, rows_between, terms_of
from holdover.search.everyday import is_everyday

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

    from holdover.search.clues import Clues
    from holdover.search.episodes import Sieve

_FOLLOWED = 24  # turns read on, past the last that matched
_STRONG = 0.5  # the share of the best turn's matches that puts a turn at the heart of the matter
_OPENING = 40  # terms of a turn, which show what it is about
_NEW_MATTER = 3  # telling terms that an exchange needs to change the subject
_SAME_MATTER = 0.3  # the share of those that the matter must have had
_SOUGHT_BONUS = 2
_MOST_ASIDES = 2  # exchanges in a row


def whole_matter(episode: Episode, clues: Clues, sieve: Sieve) -> Episode:
    """An episode followed to its outcome, which seldom repeats the words that it began with."""
    if episode.kind != TURN:
        return episode
    end = episode.rows[-1]["number"]
    following = sieve(episode.db, rows_between(episode.db, end + 1, end + _FOLLOWED))
    rows = _on_the_matter(episode.rows + following, {clue.term for clue in clues.telling})
    return Episode(episode.db, rows, episode.score)


def _on_the_matter(rows: list[sqlite3.Row], sought: set[str]) -> list[sqlite3.Row]:
    """From the first exchange that matches strongly to the last that is still on its matter.

    Stopping early is the worse mistake, since it passes off a rejected proposal as the outcome.
    """
    matches = [len(sought.intersection(terms_of(row))) for row in rows]
    strong = [at for at, count in enumerate(matches) if count >= _STRONG * max(matches)]
    bounds = [0, *(at for at, row in enumerate(rows) if at and row["type"] == "user"), len(rows)]
    start = max(at for at in bounds if at <= strong[0])
    end = min(at for at in bounds if at > strong[-1])
    matter, asides = {term for row in rows[start:end] for term in terms_of(row)}, 0
    following = [at for at in bounds if at >= end]
    for first, after in zip(following, following[1:], strict=False):  # noqa: RUF007
        if _continues(rows[first:after], matter, sought):
            matter.update(term for row in rows[end:after] for term in terms_of(row))
            end, asides = after, 0
        elif (asides := asides + 1) > _MOST_ASIDES:
            break
    return rows[start:end]


def _continues(exchange: list[sqlite3.Row], matter: set[str], sought: set[str]) -> bool:
    said = {term for row in (exchange[0], exchange[-1]) for term in terms_of(row)[:_OPENING]}
    telling = {term for term in said if not is_everyday(term)}
    shared = len(telling & matter) + _SOUGHT_BONUS * len(telling & sought)
    return len(telling) < _NEW_MATTER or shared >= _SAME_MATTER * len(telling)
