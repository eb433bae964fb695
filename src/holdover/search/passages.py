"""The turns of a conversation that state how it came out."""

from __future__ import annotations

from holdover.search.documents import Document, load_documents
from holdover.search.episodes import Episode, rows_between, terms_of
from holdover.search.everyday import is_everyday
from holdover.search.excerpts import excerpt, prose

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Collection

    from holdover.search.episodes import Sieve

_FOLLOWED = 24  # turns read on, past the last that matched
_SUBSTANTIAL = 8  # terms; fewer is a thank-you or a remark between two tool calls
_NEW_MATTER = 3  # telling terms that a question needs to change the subject
_SAME_MATTER = 0.25  # the share of an exchange's telling terms that the matter must have had
_CONCLUSION_SHARE = 0.65  # of the room
_LONGEST_OTHER, _SHORTEST_OTHER = 500, 120  # characters


class Passage:
    """An episode of a conversation, followed until its subject changes."""

    def __init__(self, episode: Episode, sieve: Sieve) -> None:
        last = episode.rows[-1]["number"]
        following = sieve(episode.db, rows_between(episode.db, last + 1, last + _FOLLOWED))
        self.rows = episode.rows + _on_the_matter(episode.rows, following)
        self.turns = load_documents(episode.db, [row["number"] for row in self.rows])
        places = range(len(self.rows))
        substantial = [at for at in places if self.rows[at]["length"] >= _SUBSTANTIAL]
        self.last = (substantial or places)[-1]
        self.conclusion = self.turns[self.last]

    def quote(self, sought: Collection[str], room: int) -> list[tuple[Document, str]]:
        """The conclusion and the most that fits of what led to it, in the order it was said."""
        longest = max(int(room * _CONCLUSION_SHARE), min(room, _LONGEST_OTHER))
        quotes = {self.last: excerpt(prose(self.conclusion.text), sought, longest)}
        room -= len(quotes[self.last])
        for at in sorted(self._supporting(), key=lambda at: -self._worth(at)):
            if room < _SHORTEST_OTHER:
                break
            quotes[at] = excerpt(prose(self.turns[at].text), sought, min(room, _LONGEST_OTHER))
            room -= len(quotes[at]) + 20
        return [(self.turns[at], quotes[at]) for at in sorted(quotes) if quotes[at]]

    def _supporting(self) -> list[int]:
        """The user's words count wherever they are, and the agent's early guesses do not."""
        return [
            at
            for at, row in enumerate(self.rows)
            if at != self.last
            and (row["length"] > 1 if row["type"] == "user" else self._is_late_or_firm(at))
        ]

    def _is_late_or_firm(self, at: int) -> bool:
        row = self.rows[at]
        return bool(row["length"] >= _SUBSTANTIAL and (self.last - at <= 2 or row["firmness"]))

    def _worth(self, at: int) -> float:
        row = self.rows[at]
        nearness = 3 / abs(self.last - at)
        return float(nearness + min(2, row["firmness"]) + (row["type"] == "user") + (at == 0))


def _on_the_matter(rows: list[sqlite3.Row], following: list[sqlite3.Row]) -> list[sqlite3.Row]:
    """Those of the following turns that come before the user turns to something else."""
    matter = {term for row in rows for term in terms_of(row)}
    for at, row in enumerate(following):
        if row["type"] == "user":
            said = {term for turn in following[at : at + 2] for term in terms_of(turn)[:60]}
            telling = {term for term in said if not is_everyday(term)}
            if len(telling) >= _NEW_MATTER and len(telling & matter) < _SAME_MATTER * len(telling):
                return following[:at]
        matter.update(terms_of(row))
    return following
