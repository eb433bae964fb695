import pytest

AT_100_000 = {"CLAUDE_CODE_AUTO_COMPACT_WINDOW": "133000"}


def notice_at(session, tokens, **payload):
    session.assistant("Working.", tokens)
    return session.hook("Stop", **payload).notice


def test_only_the_last_tier_is_on_and_speaks_once_in_each_window(sandbox):
    session = sandbox.session(env=AT_100_000)
    assert notice_at(session, 80_000) == ""
    assert "86%" in notice_at(session, 86_000)
    assert notice_at(session, 95_000) == ""
    assert session.prompt("More").context == ""
    session.compact()
    assert "90%" in notice_at(session, 90_000)


def test_tiers_and_the_point_can_be_configured(sandbox):
    sandbox.configure(
        '[warnings]\nenabled = ["info", "warning"]\ninfo = 0.4\ncompaction_point = 1000'
    )
    session = sandbox.session()
    told = [bool(notice_at(session, tokens)) for tokens in (390, 400, 500, 700, 900)]
    assert told == [False, True, False, True, False]


@pytest.mark.parametrize(("trigger", "is_warned"), [("auto", True), ("manual", False)])
def test_an_observed_compaction_counts_far_below_the_window(sandbox, trigger, is_warned):
    earlier = sandbox.session()
    earlier.compact(trigger)
    earlier.stop()
    window = {"context_window_size": 1_000_000}
    assert bool(notice_at(sandbox.session(), 140_000, context_window=window)) == is_warned


def test_an_agent_that_keeps_a_ledger_is_asked_to_update_it(sandbox):
    session = sandbox.session(env=AT_100_000)
    session.edit("CONTINUITY.md")
    notice_at(session, 90_000)
    assert "CONTINUITY.md up to date" in session.prompt("More").context
