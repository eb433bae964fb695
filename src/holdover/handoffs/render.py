"""A handoff as items for the packer: three lines of background, or all that resuming needs."""

import json

from holdover.handoffs.model import StoredHandoff
from holdover.packing.items import BACKGROUND, INSTRUCTION, REQUEST, STATE, Item, Section, clip
from holdover.session.topics import headline
from holdover.store.ids import short
from holdover.text.dates import recent_time

HANDOFF = Section("The handoff of the work that is being resumed", 4.5, fenced=True)
CHANGES = Section("Changed since then", 4.6, fenced=True)
_RESUMED = Section("The handoff that this session resumed", 8.5, fenced=True)
_EARLIER = Section("", 0.5)

# Each field's label and its priority above STATE.
_PARTS = {
    "task_summary": ("Task", 29),
    "last_request": ("Last request", 28),
    "instructions": ("Instructions that its author was given", 24),
    "next_steps": ("Next steps", 29),
    "blockers": ("Blockers", 26),
    "open_questions": ("Open questions", 25),
    "key_decisions": ("Decisions", 22),
    "done": ("Done already, do not repeat", 23),
    "last_answer": ("The agent's last words (a claim)", 21),
    "files": ("Files", 20),
    "verification": ("Verification", 20),
    "notes": ("Notes", 10),
    "extra": ("Its other fields", 9),
}


def background_item(record: StoredHandoff) -> Item:
    """Enough to know that there is earlier work, and too little to be drawn into it."""
    topic = clip(record.topic, 90).replace("”", '"')
    latest = headline(record.fields.get("last_request", "")).replace("”", '"')
    lines = (
        f"Earlier work, as background only: “{topic}” ({_standing(record)}).",
        f"Last asked: “{latest}”. " * bool(latest) + f"Its handoff is [{short(record.id)}].",
        "If the user means to go on with it, call `resume_handoff`; otherwise leave it alone.",
    )
    return Item(f"{record.id} offer", "handoffs", _EARLIER, BACKGROUND + 35, ["\n".join(lines)])


def earlier_item(record: StoredHandoff) -> Item:
    """For a session that took the handoff up some time ago."""
    lines = [f"[{short(record.id)}] {clip(record.fields['task_summary'], 300)}"]
    for name, label in (
        ("next_steps", "Open then, maybe done since"),
        ("key_decisions", "Decided"),
    ):
        lines += [_part(label, record.fields[name], 600)] if name in record.fields else []
    texts = ["\n".join(lines[:count]) for count in (3, 2, 1)]
    return Item(record.id, "handoffs", _RESUMED, STATE + 15, texts, growth=[STATE + 12, STATE + 3])


def handoff_items(record: StoredHandoff, *, without: tuple[str, ...] = ()) -> list[Item]:
    """The handoff's fields, as data."""
    origin = f", from the file {clip(record.file, 120)}" if record.file else ""
    heading = f"[{short(record.id)}] {clip(record.topic, 90)} ({_standing(record)}{origin})"
    items = [Item(record.id, "handoffs", HANDOFF, REQUEST - 5, [heading])]
    for name, (label, rank) in _PARTS.items():
        if name in record.fields and name not in without:
            texts = [_part(label, record.fields[name], size) for size in (8000, 1200, 400)]
            item_id, growth = f"{record.id}#{name}", [STATE + rank - 8]
            items.append(
                Item(item_id, "handoff parts", HANDOFF, STATE + rank, texts, growth=growth)
            )
    return items


def change_items(record: StoredHandoff, changes: list[str]) -> list[Item]:
    """What `changes_since` found."""
    return [
        Item(f"{record.id} {line}", "changes", CHANGES, INSTRUCTION - 1, [f"- {line}"])
        for line in changes
    ]


def _standing(record: StoredHandoff) -> str:
    when = recent_time(record.at)
    branch = record.branch and f"on {clip(record.branch, 60)}"
    is_foreign = (record.shared or record.file) and not record.session
    shared = "from a file or a colleague" if is_foreign else ""
    return ", ".join(filter(None, (record.fields["current_state"], branch, when, shared)))


def _part(label: str, value: object, size: int) -> str:
    if isinstance(value, dict) and label != "Verification":
        value = json.dumps(value, ensure_ascii=False)
    elif isinstance(value, dict):
        proofs = [f"{proof['type']}: {proof['description']}" for proof in value.get("evidence", ())]
        value = "; ".join([value["status"], *proofs])
    if not isinstance(value, list):
        return f"{label}: {value if len(str(value)) <= size else clip(str(value), size)}"
    most = size // 80
    entries = [clip(entry, max(120, size // len(value))) for entry in value[:most]]
    entries += [f"…and {len(value) - most} more"] * (len(value) > most)
    if label == "Files" or len(entries) == 1:
        return f"{label}: {', '.join(entries)}"
    return "\n- ".join([f"{label}:", *entries])
