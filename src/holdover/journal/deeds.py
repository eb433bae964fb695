"""Outward actions that were taken."""

from __future__ import annotations

from holdover.journal.events import Event


class Deed:
    """One thing done: its kind ('git commit'), its id or address, and a few words about it."""

    def __init__(self, call: Event, name: str, reference: str, about: str = "") -> None:
        self.call, self.name, self.reference, self.about = call, name, reference, about


def deeds_of(call: Event) -> list[Deed]:
    """What a call did, or may have done if it has not ended."""
    if "deeds" in call.data:
        return [Deed(call, *entry) for entry in call.data["deeds"]]
    from holdover.journal.outcomes import achieved

    return [Deed(call, *entry) for entry in achieved(call, call.output)]
