"""Declared JSON forms have the released keys, in their order."""

import json
from datetime import UTC, datetime

from holdover.handoffs.migrate import Conversion, Result
from holdover.maintenance.purge import Erased
from holdover.search.query import Hit, Part
from holdover.store.errors import Finding


def printed(record):
    return json.dumps(record.as_json())


def test_a_finding_a_purge_and_a_conversion():
    assert printed(Finding("Disk", "full")) == '{"subject": "Disk", "detail": "full", "cure": ""}'
    assert printed(Erased(1, 2, ["t"])) == '{"memories": 1, "events": 2, "transcripts": ["t"]}'
    assert printed(Conversion("a", Result.EXISTS, "b")) == (
        '{"source": "a", "result": "exists", "target": "b", "faults": []}'
    )


def test_a_hit():
    at, episode = datetime(2026, 1, 31, tzinfo=UTC), (Part("asked", "b", "Why?"),)
    hit = Hit(
        "a", "turn", "", "project", 1.5, at, "", "", "", "", "All of it", "All", ("f",), (), episode
    )
    assert printed(hit) == (
        '{"id": "a", "kind": "turn", "type": "", "scope": "project", "score": 1.5,'
        ' "time": "2026-01-31T00:00:00+00:00", "session": "", "speaker": "", "marker": "",'
        ' "title": "", "text": "All of it", "excerpt": "All", "files": ["f"], "tags": [],'
        ' "overturned_by": "", "episode": [{"role": "asked", "id": "b", "text": "Why?"}]}'
    )
