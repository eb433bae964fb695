"""Writing a handoff's fields as a continuity ledger."""

from __future__ import annotations

from typing import Any


def as_ledger(fields: dict[str, Any]) -> str:
    """The Markdown of a ledger, in which the first of the next steps is the current one."""

    def bullets(name: str, prefix: str = "- ", start: int = 0) -> list[str]:
        return [prefix + _one_line(entry) for entry in fields.get(name, [])[start:]]

    now = bullets("next_steps", "- Now: [->] ")[:1]
    state = ["- Done:", *bullets("done", "  - [x] "), *now]
    state += ["- Next:", *bullets("next_steps", "  - [ ] ", 1)]
    place = [f"- {key.title()}: `{fields[key]}`" for key in ("branch", "commit") if key in fields]
    sections = {
        "Goal": ["- " + _one_line(fields["task_summary"])],
        "Constraints": bullets("instructions"),
        "Key Decisions": bullets("key_decisions"),
        "State": state,
        "Blockers": bullets("blockers"),
        "Open Questions": bullets("open_questions", "- UNCONFIRMED: "),
        "Working Set": [*place, *bullets("files")],
        "Notes": [fields["notes"]] if fields.get("notes") else [],
    }
    title = _one_line(fields.get("topic") or fields["task_summary"])
    blocks = [f"# Session: {title}\nUpdated: {fields['timestamp']}"]
    blocks += ["\n".join([f"## {name}", *lines]) for name, lines in sections.items() if lines]
    return "\n\n".join(blocks) + "\n"


def _one_line(text: str) -> str:
    return " ".join(text.split())
