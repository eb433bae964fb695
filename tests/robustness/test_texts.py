import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from holdover import Holdover, HoldoverError
from holdover.ingest.spool import replay
from holdover.journal.redaction import redact
from holdover.mcp.pages import LONGEST_RESULT, fenced, page_of
from tests.robustness.mutations import ODD_SYNTAX, ODD_TEXTS, examples

PIECES = st.sampled_from([*ODD_TEXTS, *ODD_SYNTAX])
CUES = st.sampled_from(["password", "TOKEN", "=", ": ", " is ", "--", "://", "@", "sk-", "a1B2c3"])
TEXTS = st.lists(PIECES | CUES, max_size=8).map("".join)
TOKEN = "ghp_" + "a1B2" * 9


@examples(60)
@given(TEXTS, TEXTS)
def test_a_token_is_redacted_in_any_company(before, after):
    assert b"a1B2a1B2" not in redact(f"{before} {TOKEN} {after}").encode()


@pytest.mark.parametrize("argument", ["type", "file", "outcome"])
def test_a_filter_in_another_encoding_matches_nothing(sandbox, argument):
    with Holdover() as memory, suppress(HoldoverError):
        memory.remember("The retry budget is 7")
        assert memory.recall("retry", **{argument: "caf\udce9"}) == []


def test_an_id_in_another_encoding_supersedes_nothing(sandbox):
    with Holdover() as memory, pytest.raises(HoldoverError):
        memory.remember("The retry budget is 7", supersedes="caf\udce9")


@examples(20)
@given(TEXTS, st.sampled_from(["type", "scope", "file", "outcome", "since", "until"]), PIECES)
def test_any_question_and_filter_gives_hits_or_a_refusal_with_a_cure(sandbox, text, name, value):
    with Holdover() as memory:
        memory.remember("The retry budget is 7")
        assert memory.recall(f"retry budget {text}")
        try:
            memory.recall(f"retry {text}", **{name: value})
        except HoldoverError as error:
            assert "; " in str(error)


@examples(20)
@given(TEXTS, st.sampled_from(["context", "tags", "files", "type", "scope", "supersedes"]), PIECES)
def test_any_memory_is_saved_or_refused_with_a_cure(sandbox, text, name, value):
    with Holdover() as memory:
        try:
            saved = memory.remember(text, **{name: [value] if name in ("tags", "files") else value})
        except HoldoverError as error:
            assert "; " in str(error)
        else:
            assert memory.show(saved.id)["id"] == saved.id


@pytest.mark.parametrize("size", [LONGEST_RESULT + 1, 30 * LONGEST_RESULT])
@pytest.mark.parametrize(
    "unit", ["用", "用\n", "用" * 20_000 + "\n"], ids=["word", "lines", "long"]
)
def test_pages_are_within_the_limit_and_lose_nothing(size, unit):
    text = fenced((unit * (size // len(unit) + 1))[:size])
    count = int(re.search(r"Page 1 of (\d+)", page_of(text, 1))[1])
    pages = [page_of(text, number + 1) for number in range(count)]
    assert max(map(len, pages)) <= LONGEST_RESULT
    assert "".join(pages).count("用") == text.count("用")


def test_a_damaged_kept_event_does_not_hold_up_the_others(sandbox, workspace):
    entry = '{"thread": ["codex", "%s", ""], "transcript": "", "events": [%s]}'
    event = '{"kind": "prompt", "text": "Mend the gate."}'
    for number, text in enumerate([entry % ("\\ud83d", event), "[1]", "{", entry % ("a", event)]):
        sandbox.write(f"{workspace.project_folder}/spool/{number}.json", text)
    replay(workspace)
    assert [row[0] for row in workspace.db.execute("SELECT text FROM events")] == ["Mend the gate."]
    assert sandbox.log().count("Skipped the damaged entry") == 2
