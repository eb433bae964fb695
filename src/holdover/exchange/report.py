"""What an import did."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from holdover.journal.redaction import redact

REMOVED = "it was corrected, forgotten or purged here"
PAUSED = "it dates from a pause, or from before a purge"
_EXAMPLES = 5


@dataclass
class Report:
    """Counts by kind, and for each reason to skip something, where it applied."""

    source: str
    imported: Counter[str] = field(default_factory=Counter)
    present: Counter[str] = field(default_factory=Counter)
    skipped: dict[str, list[str]] = field(default_factory=dict)

    def count(self, kind: str, is_new: object) -> None:
        """Count something that was imported, or else was here already."""
        (self.imported if is_new else self.present)[kind] += 1

    def skip(self, where: str, reason: str) -> None:
        """Note something that was left out."""
        self.skipped.setdefault(redact(reason), []).append(redact(where))

    def as_dict(self) -> dict[str, Any]:
        """The report as plain data, with the first few places for each reason."""
        skipped = [
            {"reason": reason, "count": len(places), "examples": places[:_EXAMPLES]}
            for reason, places in self.skipped.items()
        ]
        counts = {"imported": dict(self.imported), "already_present": dict(self.present)}
        return {"source": self.source, **counts, "skipped": skipped}
