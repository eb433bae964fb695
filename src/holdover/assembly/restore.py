"""Giving a conversation its working state back after a compaction."""

from __future__ import annotations

from holdover.assembly.settings import RESTORE
from holdover.journal.events import PROMPT
from holdover.store.ids import short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.continuity.state import WorkingState
    from holdover.moment import Moment
    from holdover.packing.items import Item


def at_restore(moment: Moment) -> None:
    """Offer the working state."""
    from holdover.continuity.state import WorkingState

    state = WorkingState(moment.thread)
    moment.request = "\n".join(message.text for message in state.request)
    if RESTORE.of(moment.workspace.config):
        moment.offer(*briefing(state, host_keeps_prompts=moment.host.keeps_prompts))
        reference = moment.thread.agent or moment.thread.session
        more = f", with {state.unlisted_prompts} older messages" if state.unlisted_prompts else ""
        moment.more_in_footer = f" `show {reference[:13]}` prints all of this at length{more}."


def at_prompt(moment: Moment) -> None:
    """Take back a restored message that turns out to have been rewound.

    A rewind that is followed at once by a compaction reaches the transcript after the restore.
    """
    thread = moment.thread
    recent = thread.latest(PROMPT, 3) if thread.context_window else []
    if not recent or (len(recent) == 3 and recent[0].position > thread.window_start):
        return  # an earlier prompt has seen to it
    rewound = thread.db.execute(
        "SELECT events.id, text FROM injected JOIN events INDEXED BY events_by_id"
        " ON events.id = injected.item AND events.thread = injected.thread"
        " WHERE injected.thread = ? AND context_window = ? AND injected.kind = 'messages'"
        " AND state = 'rewound'",
        (thread.id, thread.context_window),
    ).fetchall()
    if rewound:
        from holdover.packing.items import REQUEST, Item, Section, clip

        section = Section("The user rewound past these restored messages: disregard them", 0)
        for event_id, text in rewound:
            line = f"- [{short(event_id)}] {clip(text, 60)}"
            moment.offer(Item(f"{event_id} rewound", "messages", section, REQUEST, [line]))


def briefing(state: WorkingState, *, host_keeps_prompts: bool = False) -> list[Item]:
    """A working state as items."""
    from holdover.continuity.briefing.agent import agent_items
    from holdover.continuity.briefing.words import user_items
    from holdover.continuity.briefing.work import work_items

    users = user_items(state, host_keeps_prompts=host_keeps_prompts)
    return users + work_items(state) + agent_items(state)
