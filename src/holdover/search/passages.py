"""The turns of a conversation that state how a matter came out."""

from __future__ import annotations

from holdover.search.documents import Document, load_documents
from holdover.search.episodes import Episode, rows_between, terms_of
from holdover.search.everyday import is_everyday
from holdover.search.excerpts import excerpt, prose

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

    from holdover.search.episodes import Sieve

_FOLLOWED = 24  # turns read on, past the last that matched
_STRONG = 0.5  # the share of the best turn's matches that puts a turn at the heart of the matter
_SUBSTANTIAL = 8  # terms; fewer is a thank-you
_LONGEST_REMARK = 20  # terms, of what the agent says between two tool calls
_OPENING = 40  # terms of a turn, which show what it is about
_NEW_MATTER = 3  # telling terms that an exchange needs to change the subject
_SAME_MATTER = 0.3  # the share of those that the matter must have had
_SOUGHT_BONUS = 2
_MOST_ASIDES = 2  # exchanges in a row
_CONCLUSION_SHARE = 0.65  # of the room
_LONGEST_OTHER, _SHORTEST_OTHER = 600, 150  # characters


class Passage:
    """An episode of a conversation, from where its matter comes up until the subject changes."""

    def __init__(self, episode: Episode, sought: set[str], sieve: Sieve) -> None:
        end = episode.rows[-1]["number"]
        following = sieve(episode.db, rows_between(episode.db, end + 1, end + _FOLLOWED))
        self.rows, self.sought = _on_the_matter(episode.rows + following, sought), sought
        self.turns = load_documents(episode.db, [row["number"] for row in self.rows])
        places = range(len(self.rows))
        substantial = [at for at in places if self.rows[at]["length"] >= _SUBSTANTIAL]
        self.last = (substantial or places)[-1]
        self.conclusion = self.turns[self.last]

    def quote(self, room: int) -> list[tuple[Document, str]]:
        """The conclusion and the most that fits of what led to it, in the order it was said."""
        quotes = {self.last: self._quote(self.last, max(int(room * _CONCLUSION_SHARE), 400))}
        room -= len(quotes[self.last])
        for at in sorted(filter(self._supports, range(len(self.rows))), key=self._worth)[::-1]:
            if room < _SHORTEST_OTHER:
                break
            quotes[at] = self._quote(at, min(room, _LONGEST_OTHER))
            room -= len(quotes[at]) + 20
        return [(self.turns[at], quotes[at]) for at in sorted(quotes) if quotes[at]]

    def _quote(self, at: int, length: int) -> str:
        text = self.turns[at].text
        return excerpt(prose(text).strip() or text, self.sought, length)

    def _supports(self, at: int) -> bool:
        """The user's words count wherever they are, and the agent's early guesses do not."""
        row = self.rows[at]
        if at == self.last or row["type"] == "user":
            return at != self.last and row["length"] > 1
        goes_on = at + 1 < len(self.rows) and self.rows[at + 1]["type"] != "user"
        least = _LONGEST_REMARK if goes_on else _SUBSTANTIAL
        return bool(row["length"] >= least and (self.last - at <= 2 or row["firmness"]))

    def _worth(self, at: int) -> float:
        row = self.rows[at]
        nearness = 3 / abs(self.last - at)
        return float(nearness + min(2, row["firmness"]) + (row["type"] == "user") + (at == 0))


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
