"""Where a prompt's terms occur in the index, at a cost that does not grow with the store."""

import sqlite3
from collections.abc import Mapping, Sequence
from math import expm1, log

from holdover.search.documents import PLACE_BITS

_BLOCK_BITS = 4  # a block is 16 documents of one group: about one topic in a conversation
USUAL_BLOCK = 300  # terms
_SAMPLE = 64
_FEWEST_POSTINGS, _MOST_POSTINGS = 2_000, 10_000  # read beyond the samples, by the store's size
# A small store is taken to be the start of one with this many terms, in which a word is rare.
_ASSUMED_LENGTH = 30_000
_BLOCKS = (
    f"SELECT group_concat(rowid >> {_BLOCK_BITS}), count(*), max(rowid) FROM"
    " (SELECT rowid FROM document_terms WHERE document_terms MATCH ? AND rowid >= ? LIMIT ?)"
)


class Postings:
    """The blocks of one database that hold each term. For a common one there is just a count."""

    def __init__(self, db: sqlite3.Connection, sought: Sequence[str]) -> None:
        self.db = db
        self.totals: dict[str, int] = dict(
            db.execute(
                "SELECT * FROM index_state WHERE name IN ('documents', 'length', 'taken_in')"
            ).fetchall()
        )
        self.blocks: dict[str, set[str]] = {}
        self.counts: dict[str, float] = {}
        unfinished = []
        for term in sought if self.totals["documents"] else ():
            if last := self._read(term, 0, _SAMPLE):
                scale = self._whole_over_part(last)
                self.counts[term] *= scale
                unfinished.append((_SAMPLE * scale, term, last))
        self._finish_rarest(sorted(unfinished))

    def likeliest(self, weights: Mapping[str, float], most: int) -> list[range]:
        """The numbers in the blocks with the most and rarest terms; of equals, the newer first."""
        worth: dict[str, float] = {}
        for term, gain in weights.items():
            for block in self.blocks.get(term, ()):
                worth[block] = worth.get(block, 0.0) + gain
        least = min(sorted(worth.values())[-most:], default=0.0)
        best = [(gain, int(block)) for block, gain in worth.items() if gain >= least]
        starts = (block << _BLOCK_BITS for _, block in sorted(best, reverse=True)[:most])
        return [range(start, start + (1 << _BLOCK_BITS)) for start in starts]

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


def rates_of(sought: Sequence[str], stores: Sequence[Postings]) -> dict[str, float]:
    """For each term, the chance that any one term of an unrelated text is this one."""
    length = sum(store.totals["length"] for store in stores) + _ASSUMED_LENGTH
    return {
        term: (1 + sum(store.counts.get(term, 0) for store in stores)) / length for term in sought
    }


def surprise(rate: float, length: float) -> float:
    """How unlikely it is that a text of this many terms holds a term by chance, in nats."""
    return -log(-expm1(-rate * length))
