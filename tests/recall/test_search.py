"""Memories that may contradict each other come newest first."""

from holdover import Holdover

OLD, NEW = "The retry budget is 7", "The retry budget for calls is 5 since the outage"
UNRELATED = "Marketing has no budget for a launch party"


def test_the_newer_memory_leads_even_if_the_older_matches_better(sandbox):
    with Holdover() as memory:
        for text in (OLD, NEW, UNRELATED):
            memory.remember(text)
        hits = memory.recall("retry budget")
    assert [hit.text for hit in hits] == [NEW, OLD, UNRELATED]
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
