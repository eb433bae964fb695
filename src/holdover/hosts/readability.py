"""Whether a host's transcripts can still be read. Hosts change their formats without notice."""

from collections.abc import Iterator
from typing import Any

from holdover.hosts.base import UNREADABLE, Host, Transcript
from holdover.hosts.transcript_files import first_records, unless_misshapen
from holdover.journal.events import NOTICE, Event

_MOST_RECORDS = 2_000


def first_event(host: Host, transcript: Transcript) -> Event | None:
    """The first thing that happened in a conversation; None if nothing can be read. Saves none."""
    try:
        return next((one for one in _events(host, transcript) if _says_something(one)), None)
    except UNREADABLE:
        return None


def _events(host: Host, transcript: Transcript) -> Iterator[Event]:
    state: dict[str, Any] = {"agent": transcript.agent}
    if (whole := host.read_whole(transcript.path, state)) is not None:
        yield from whole
        return
    for record in first_records(transcript.path, _MOST_RECORDS):
        yield from unless_misshapen(host.read, record, state)


def _says_something(event: Event) -> bool:
    return bool(event.text) and event.kind != NOTICE
