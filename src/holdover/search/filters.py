"""Narrowing a search."""

import json
from dataclasses import dataclass

from holdover.search.documents import NOT_WITHHELD

PROJECT, USER = "project", "user"


@dataclass(frozen=True)
class Filters:
    """What a hit must be. A field that is left empty allows everything.

    Each of `types` is a kind, such as `commit`, or a type, such as `ERROR_FIX`. `file` is a file
    or folder relative to the project's root, or the end of a path. `until` is exclusive.
    """

    types: tuple[str, ...] = ()
    scope: str = ""
    file: str = ""
    outcome: str = ""
    since: float | None = None
    until: float | None = None

    def admit(self, kind: str) -> bool:
        """Whether they allow a kind of the project's that has neither files nor an outcome."""
        is_wanted = not self.types or kind in self.types
        return is_wanted and self.scope != USER and not (self.file or self.outcome)

    def as_sql(self) -> tuple[str, dict[str, object]]:
        """A condition on `documents`, and the values of its named parameters."""
        conditions = [NOT_WITHHELD]
        if self.types:
            wanted = "(SELECT lower(value) FROM json_each(:types))"
            conditions.append(f"(documents.kind IN {wanted} OR lower(type) IN {wanted})")
        if self.file:
            conditions.append(
                "EXISTS (SELECT 1 FROM json_each(files) WHERE instr('/' || value || '/', :file))"
            )
        if self.outcome:
            conditions.append("lower(outcome) = lower(:outcome)")
        if self.since is not None:
            conditions.append("documents.at >= :since")
        if self.until is not None:
            conditions.append("documents.at < :until")
        return " AND ".join(conditions), {
            "types": json.dumps(self.types), "file": f"/{self.file.strip('/')}/",
            "outcome": self.outcome, "since": self.since, "until": self.until,
        }  # fmt: skip
