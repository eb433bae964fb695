from holdover.session.digests import Digest


def test_a_digests_json_has_the_released_keys():
    digest = Digest("2026-03-02T17:00:00+00:00", ["s"], ["t"], ["d"], ["a"], ["o"], {"prompts": 1})
    assert digest.as_json() == {
        "hour": "2026-03-02T17:00:00+00:00",
        "sessions": ["s"],
        "topics": ["t"],
        "decisions": ["d"],
        "actions": ["a"],
        "open_items": ["o"],
        "counts": {"prompts": 1},
    }
