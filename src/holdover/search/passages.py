"""The turns of a conversation that state how a matter came out."""

from __future__ import annotations

from holdover.search.documents import Document, load_documents
from holdover.search.excerpts import excerpt, prose

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.search.episodes import Episode

_SUBSTANTIAL = 8  # terms; fewer is a thank-you, unless it lays something down
_LONGEST_REMARK = 20  # terms, of what the agent says between two tool calls
_CONCLUSION_SHARE = 0.65  # of the room
_LONGEST_OTHER, _SHORTEST_OTHER = 600, 150  # characters


class Passage:
    """One matter's turns, and the one of them that concludes it."""

    def __init__(self, episode: Episode, sought: set[str]) -> None:
        self.rows, self.sought = episode.rows, sought
        self.turns = load_documents(episode.db, [row["number"] for row in self.rows])
        places = range(len(self.rows))
        substantial = [at for at in places if self._is_substantial(at)]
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

    def _is_substantial(self, at: int) -> bool:
        return bool(self.rows[at]["length"] >= _SUBSTANTIAL or self.rows[at]["firmness"])

    def _quote(self, at: int, length: int) -> str:
        text = self.turns[at].text
        return excerpt(prose(text).strip() or text, self.sought, length)

    def _supports(self, at: int) -> bool:
        """The user's words count wherever they are, and the agent's early guesses do not."""
        row = self.rows[at]
        if at >= self.last or row["type"] == "user":
            return at != self.last and row["length"] > 1
        goes_on = at + 1 < len(self.rows) and self.rows[at + 1]["type"] != "user"
        says_enough = row["length"] >= _LONGEST_REMARK if goes_on else self._is_substantial(at)
        return bool(says_enough and (self.last - at <= 2 or row["firmness"]))

    def _worth(self, at: int) -> float:
        row = self.rows[at]
        nearness = 3 / abs(self.last - at)
        return float(nearness + min(2, row["firmness"]) + (row["type"] == "user") + (at == 0))
