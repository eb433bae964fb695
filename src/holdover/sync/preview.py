"""What a sync would send, for the user to agree to."""

from collections import Counter

from holdover.store.ids import short
from holdover.sync.run import SyncRun
from holdover.sync.share import words_in
from holdover.sync.wire import Change

_MOST_SHOWN = 50
_MANY_PURGES = 10
_HEADINGS = {
    "team": "To the team",
    "personal": "To your own machines alone",
    "withdrawn": "To be withdrawn from the team",
    "purged": "To be erased on the server",
}
_PURGES = """
    SELECT count(*) FROM memory_versions JOIN sync_links ON sync_links.id = memory
    WHERE memory_versions.seq > (SELECT value FROM sync_state WHERE name = 'seq')
    AND change = 'purged' AND owner != '' AND version != memory_versions.id"""


def records_to_send(round: SyncRun, *, whole: bool) -> list[dict[str, str]]:
    """Each record's id and kind, where it goes `to`, and the `text` of all or of the first few."""
    found: dict[str, dict[str, str]] = {}
    counts: Counter[str] = Counter()
    for change in round.pending():
        if change.link.id in found:
            continue
        to = _destination(change, round.access.personal)
        found[change.link.id] = {"id": change.link.id, "kind": change.kind, "to": to}
        counts[to] += 1
        if whole or counts[to] <= _MOST_SHOWN:
            found[change.link.id]["text"] = _text(change, to)
    return list(found.values())


def describe(records: list[dict[str, str]]) -> str:
    """The records that have a text, under headings, and how many more there are."""
    counts, lines = Counter(record["to"] for record in records), []
    for to, heading in _HEADINGS.items():
        shown = [record for record in records if record["to"] == to and "text" in record]
        lines += [f"{heading} ({counts[to]:,}):"] * bool(shown)
        lines += [f"  [{short(one['id'])}] {one['kind']}: {one['text']}" for one in shown]
        if left := counts[to] - len(shown):
            lines.append(f"  …and {left:,} more, which --dry-run lists")
    return "\n".join(lines) or "There is nothing to send."


def erases_much(round: SyncRun) -> bool:
    """Whether an administrator who cleared their own home is about to clear the team's store."""
    if not round.access.is_administrator:
        return False
    return bool(round.workspace.db.execute(_PURGES).fetchone()[0] > _MANY_PURGES)


def _destination(change: Change, personal: bool) -> str:
    unshared = "personal" if personal else "withdrawn"
    return "purged" if change.purged else "team" if change.link.shared else unshared


def _text(change: Change, to: str) -> str:
    versions = change.as_sent()["versions"]
    wordings = [words_in(one["body"]) for one in versions if one["shared"] == (to == "team")]
    return "; earlier: ".join(dict.fromkeys(reversed(wordings)))
