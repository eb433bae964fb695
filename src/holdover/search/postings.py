"""Where a prompt's terms occur, at a cost that does not grow with the store."""

from __future__ import annotations

import sqlite3
from math import log

from holdover.search.documents import PLACE_BITS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.search.clues import Clue

BLOCK_BITS = 4  # a block is 16 documents of one group: about one matter in a conversation

_SAMPLE = 64
_FEWEST_POSTINGS, _MOST_POSTINGS = 2_000, 10_000  # read beyond the samples, by the store's size
# A small store is taken to be the start of one with this many terms, in which a word is rare.
_ASSUMED_LENGTH = 30_000
_RAREST = 2e-5
_USUAL_BLOCK = 150  # terms
_BLOCKS = (
    f"SELECT group_concat(rowid >> {BLOCK_BITS}), count(*), max(rowid) FROM"
    " (SELECT rowid FROM document_terms WHERE document_terms MATCH ? AND rowid >= ? LIMIT ?)"
)


class Postings:
    """The blocks of one database that hold each clue. For a common one there is just a count."""

    def __init__(self, db: sqlite3.Connection, clues: list[Clue]) -> None:
        self.db = db
        self.totals: dict[str, int] = dict(
            db.execute(
                "SELECT * FROM index_state WHERE name IN ('documents', 'length', 'taken_in')"
            ).fetchall()
        )
        self.blocks: dict[str, set[str]] = {}
        self.counts: dict[str, float] = {}
        unfinished = []
        for clue in clues if self.totals["documents"] else ():
            if last := self._read(clue.term, 0, _SAMPLE):
                scale = self._whole_over_part(last)
                self.counts[clue.term] *= scale
                unfinished.append((_SAMPLE * scale, clue.term, last))
        self._finish_rarest(sorted(unfinished))

    def pass_over(self, numbers: range) -> None:
        """Forget the blocks that begin within these numbers. They still count as occurrences."""
        first, end = -(-numbers.start >> BLOCK_BITS), numbers.stop >> BLOCK_BITS
        (last,) = self.db.execute(
            "SELECT coalesce(max(number), 0) FROM documents WHERE number < ?", (numbers.stop,)
        ).fetchone()
        passed = set(map(str, range(first, min(end, (last >> BLOCK_BITS) + 1))))
        for blocks in self.blocks.values():
            blocks -= passed

    def likeliest(self, clues: list[Clue], most: int) -> list[tuple[float, int]]:
        """The blocks with the most and rarest clues, each after its worth; of equals, the newer."""
        worth: dict[str, float] = {}
        for clue in clues:
            gain = clue.weight * log(1 + clue.echo / (clue.rate * _USUAL_BLOCK))
            for block in self.blocks.get(clue.term, ()):
                worth[block] = worth.get(block, 0.0) + gain
        least = min(sorted(worth.values())[-most:], default=0.0)
        best = [(gain, int(block)) for block, gain in worth.items() if gain >= least]
        return sorted(best, reverse=True)[:most]

    def _read(self, term: str, start: int, most: int) -> int:
        """Add a term's blocks. Returns the last number read if there may be more, else 0."""
        query = (f'"{term}"', start, most)
        listed, count, last = self.db.execute(_BLOCKS, query).fetchone()
        blocks = self.blocks.setdefault(term, set())
        blocks.update(listed.split(",") if listed else ())
        self.counts[term] = max(self.counts.get(term, 0) if count == most else 0, len(blocks))
        return int(last) if count == most else 0

    def _whole_over_part(self, number: int) -> float:
        """How much larger the index is than its part up to this document's group."""
        following = "SELECT start FROM document_groups WHERE id > ? ORDER BY id LIMIT 1"
        row = self.db.execute(following, (number >> PLACE_BITS,)).fetchone()
        return float(self.totals["taken_in"] / max(1, row[0])) if row else 1.0

    def _finish_rarest(self, unfinished: list[tuple[float, str, int]]) -> None:
        room = min(_MOST_POSTINGS, _FEWEST_POSTINGS + self.totals["documents"] // 100)
        for expected, term, last in unfinished:
            if expected <= room:
                known = len(self.blocks[term])
                if self._read(term, last + 1, room):
                    room = 0
                room -= len(self.blocks[term]) - known
            else:  # its oldest few blocks would only mislead
                del self.blocks[term]


def set_rates(clues: list[Clue], stores: list[Postings]) -> None:
    """Tell each clue how common it is, in all the databases together."""
    length = sum(store.totals["length"] for store in stores) + _ASSUMED_LENGTH
    for clue in clues:
        clue.rate = _RAREST + sum(store.counts.get(clue.term, 0) for store in stores) / length
