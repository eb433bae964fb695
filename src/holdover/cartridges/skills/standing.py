"""What use has shown about each skill. Routing and loading read it here, and nowhere else."""

from __future__ import annotations

import sqlite3


class Standing:
    """`utility`, from 0 to 1, orders close matches; `load_mode` is the most that loads unasked."""

    def __init__(self, utility: float = 0.5, load_mode: str = "full") -> None:
        self.utility, self.load_mode = utility, load_mode


def standing_of(db: sqlite3.Connection, name: str) -> Standing:
    """A skill's standing in a project. One without a record is neutral and loads in full."""
    query = "SELECT utility, load_mode FROM skill_standing WHERE skill = ?"
    return Standing(*db.execute(query, (name,)).fetchone() or ())
