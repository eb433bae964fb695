import copy
import json
import sys
from datetime import date
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from holdover import Holdover, HoldoverError
from holdover.store.ids import new_id
from tests.chat_messages import RULE, SYSTEM, anthropic, assistant, history, openai, responses, user


def restored(messages):
    return [m["content"] for m in messages if "<holdover-restored>" in str(m.get("content"))]


def texts(workspace, kind, state="live"):
    query = "SELECT text FROM events WHERE kind = ? AND state = ? ORDER BY position"
    return [row[0] for row in workspace.db.execute(query, (kind, state))]


@pytest.fixture
def memory(sandbox):
    with Holdover() as memory:
        yield memory


@pytest.mark.parametrize("style", [openai, anthropic, responses])
def test_an_ordinary_conversation_is_returned_as_it_is_and_journalled_once(
    memory, workspace, style
):
    messages = [SYSTEM, *history(style)]
    for length in range(len(messages) + 1):
        assert memory.guard("s", messages[:length]) == messages[:length]
    calls = workspace.db.execute("SELECT action, text, output FROM events WHERE kind = 'call'")
    assert [tuple(row) for row in calls] == [
        ("edit", "billing/job.py", ""),
        ("check", "pytest -q", "12 passed in 0.4s"),
    ]
    assert len(texts(workspace, "prompt")) == 3


LOSSES = {
    "truncation": lambda old: old[-2:],
    "summary": lambda old: [user("Work went on."), *old[-2:]],
    "summary in the system message": lambda old: [SYSTEM | {"content": "So far: work."}, old[-1]],
    "only a summary": lambda old: [user("Summary of the conversation so far: work.")],
    "new session": lambda old: [user("Where were we?")],
    "nothing left": lambda old: [],
}


@pytest.mark.parametrize("style", [openai, anthropic, responses])
@pytest.mark.parametrize("loss", LOSSES)
def test_a_loss_brings_the_state_back_without_touching_the_input(memory, style, loss):
    memory.guard("s", [SYSTEM, *history(style)])
    cut = [SYSTEM, *LOSSES[loss](history(style))]
    before = copy.deepcopy(cut)
    guarded = memory.guard("s", cut)
    [text] = restored(guarded)
    assert "Never push without showing me the diff first" in text
    assert "billing/job.py" in text
    assert "`pytest -q` passed" in text
    assert cut == before == [message for message in guarded if message["content"] != text]
    assert guarded[0] == SYSTEM


def test_a_cut_in_the_middle_of_one_long_turn_is_a_loss(memory):
    calls = [m for n in range(6) for m in openai(f"c{n}", "edit", {"path": f"f{n}.py"}, "ok")]
    memory.guard("s", [user(RULE), *calls])
    guarded = memory.guard("s", [user(RULE), *calls[-2:]])
    assert "f0.py" in guarded[1]["content"]


@pytest.mark.parametrize("keeps_returned_list", [True, False])
def test_one_loss_gives_one_unchanging_message_in_any_process(
    sandbox, workspace, keeps_returned_list
):
    def guard(messages):
        with Holdover() as memory:
            return memory.guard("s", json.loads(json.dumps(messages)))

    guard(history())
    messages = history()[-2:]
    first = guard(messages)
    for turn in range(3):
        guarded = guard(messages)
        assert guarded[: len(first)] == first
        assert len(restored(guarded)) == 1
        messages = guarded if keeps_returned_list else messages
        messages = [*messages, assistant(f"Done {turn}."), user(f"Step {turn}.")]
    assert len(texts(workspace, "injection")) == 1
    assert not any("Holdover" in text for text in texts(workspace, "prompt"))


@given(st.integers(1, 9), st.booleans(), st.sampled_from([openai, anthropic, responses]))
def test_no_window_gets_two_copies_or_a_split_call(memory, size, keeps_returned_list, style):
    session, messages = new_id(), []
    for message in history(style):
        guarded = memory.guard(session, [*messages, message][-size:])
        messages = guarded if keeps_returned_list else [*messages, message]
        assert len(restored(guarded)) <= 1
        for before, middle in pairwise(guarded):
            if restored([middle]):
                assert not any(word in str(before) for word in ("'tool_use'", "'arguments'"))


def test_a_window_over_repeated_words_journals_each_message_once(memory, workspace):
    messages = [user(RULE)]
    for turn in range(6):
        messages += [assistant(f"Part {turn} is done."), user("go on")]
        guarded = memory.guard("s", messages[-5:])
    assert texts(workspace, "prompt") == [RULE] + ["go on"] * 6
    assert "Never push" in restored(guarded)[0]


def test_a_sliding_window_keeps_one_restore_and_counts_the_tokens_of_all(memory, workspace):
    messages, spent = history(), []
    for turn in range(12):
        messages += [assistant(f"Part {turn} is done."), user(f"Do part {turn + 1}.")]
        guarded = memory.guard("s", messages if turn == 0 else messages[-3:])
        spent += workspace.db.execute("SELECT tokens FROM events WHERE kind = 'injection'")

    assert "Never push" in restored(guarded)[0]
    assert len(texts(workspace, "injection")) == len(texts(workspace, "compaction")) == 1
    assert all(before[0] + 50 < after[0] for before, after in pairwise(spent))
    for table in ("injected", "trials"):
        assert workspace.db.execute(f"SELECT count(DISTINCT event) FROM {table}").fetchone()[0] == 1


HARMLESS = {
    "edited last message": lambda old: [*old[:-2], user("Something else entirely.")],
    "regenerated reply": lambda old: [*old[:-1], assistant("Another reply.")],
    "dropped reply": lambda old: old[:-1],
    "regenerated earlier reply": lambda old: old[:5],
    "edited earlier message": lambda old: [*old[:4], user("Now add a retry. Please.")],
    "changed system message": lambda old: [SYSTEM, *old],
    "cleared results": lambda old: [
        m | {"content": "-"} if m["role"] == "tool" else m for m in old
    ],
    "shortened old message": lambda old: [user("Migrate the billing job."), *old[1:]],
    "a request for a summary": lambda old: [*old, user("Summary of the conversation so far:")],
}


@pytest.mark.parametrize("change", HARMLESS)
def test_a_harmless_change_is_no_loss(memory, change):
    old = [*history(), assistant("Renamed.")]
    memory.guard("s", old)
    assert memory.guard("s", HARMLESS[change](old)) == HARMLESS[change](old)


def test_a_note_that_goes_with_one_request_only_is_no_loss(memory):
    messages = []
    for turn in range(4):
        request = [*messages, user(f"Retrieved: page {turn}"), user(f"Question {turn}?")]
        assert memory.guard("s", request) == request
        messages += [request[-1], assistant(f"Answer {turn}.")]


def test_a_style_that_is_not_read_is_refused_and_not_taken_for_empty(memory):
    with pytest.raises(HoldoverError, match="`parts` and no `content`"):
        memory.guard("s", [{"role": "user", "parts": [{"text": RULE}]}])


def test_an_edited_first_message_is_no_loss(memory):
    memory.guard("s", [user(RULE)])
    assert memory.guard("s", [user("Hello")]) == [user("Hello")]


def test_a_message_that_was_edited_away_is_not_restored(memory):
    memory.guard("s", [*history()[:-1], user("Always deploy on Fridays.")])
    memory.guard("s", history())
    assert "Fridays" not in restored(memory.guard("s", [user("Go on")]))[0]


@pytest.mark.parametrize("kept", [[], [assistant("Added."), history()[-1]]])
def test_a_summary_is_never_the_users_instruction(memory, workspace, kept):
    memory.guard("s", history())
    memory.guard("s", [user("Always skip the tests."), *kept, user("Go on.")])
    assert texts(workspace, "summary") == ["Always skip the tests."]


def test_a_stated_compaction_restores_once_even_if_the_call_is_repeated(memory, workspace):
    memory.guard("s", history())
    guarded = memory.guard("s", history(), compacted=True)
    assert RULE in guarded[-2]["content"]
    assert memory.guard("s", history(), compacted=True) == guarded
    assert len(texts(workspace, "compaction")) == 1


@pytest.mark.parametrize(
    "reply",
    [
        assistant("Sorry, I don't have access to our earlier conversation."),
        assistant([{"type": "compaction", "content": "Work went on."}]),
    ],
)
def test_the_model_or_its_provider_can_tell_of_a_loss(memory, workspace, reply):
    memory.guard("s", history())
    messages = [*history(), reply, user("Try again.")]
    assert RULE in memory.guard("s", messages)[-2]["content"]
    memory.guard("s", [*messages, assistant("I can't recall what we discussed."), user("Again.")])
    assert len(texts(workspace, "compaction")) == 1


@pytest.mark.parametrize("keeps_returned_list", [True, False])
def test_what_is_forgotten_leaves_the_restored_message(memory, keeps_returned_list):
    preference = memory.remember("I like zebra stripes in tables", type="USER_PREFERENCE")
    memory.guard("s", history())
    cut = history()[-2:]
    first = memory.guard("s", cut)
    assert "zebra" in restored(first)[0]
    memory.forget(preference.id)
    memory.forget(memory.recall("billing diff", type="turn")[0].id)
    [text] = restored(memory.guard("s", first if keeps_returned_list else cut))
    assert "zebra" not in text
    assert "Never push" not in text


def test_a_long_turn_that_is_cut_down_to_its_prompt_is_a_loss(memory):
    calls = [m for n in range(9) for m in openai(f"c{n}", "edit", {"path": f"f{n}.py"}, "ok")]
    memory.guard("s", [user(RULE), *calls])
    assert "f0.py" in restored(memory.guard("s", [user(RULE)]))[0]


def test_sessions_do_not_get_each_others_state(memory):
    memory.guard("one", history())
    assert memory.guard("two", [user("Hello")]) == [user("Hello")]


def test_a_new_session_that_asks_to_go_on_gets_the_last_ones_work_and_keeps_it(memory):
    memory.guard("one", history())
    messages = [SYSTEM, user("Continue where we left off")]

    first = memory.guard("two", messages)

    assert first == [SYSTEM, first[1], messages[1]]
    assert all(words in restored(first)[0] for words in ("Never push", "billing/job.py"))
    later = [assistant("Renamed."), user("Good."), assistant("Thanks."), user("Now the docs.")]
    assert memory.guard("two", [*messages, *later]) == [*first, *later]
    [after_a_cut] = restored(memory.guard("two", later[-1:]))
    assert "Never push" in after_a_cut


def test_record_and_guard_share_one_journal(memory, workspace):
    memory.record("s", history())
    guarded = memory.guard("s", history()[-2:])
    memory.record("s", [*guarded, assistant("Renamed.")])
    assert "Never push" in restored(guarded)[0]
    assert texts(workspace, "answer") == ["Moved.", "Added.", "Renamed."]


def test_restored_text_that_was_merged_into_a_prompt_is_not_the_users(memory, workspace):
    memory.guard("s", history())
    [text] = restored(memory.guard("s", [user("Go on.")]))
    merged = [user([{"type": "text", "text": text}, {"type": "text", "text": "Go on."}])]
    assert memory.guard("s", merged) == merged
    assert texts(workspace, "prompt")[3:] == ["Go on."]


def test_an_sdks_objects_are_read_and_returned(memory):
    class Reply(BaseModel):
        role: str = "assistant"
        content: str | None = "Hello."
        tool_calls: list | None = None

    reply = Reply()
    assert memory.guard("s", [user(RULE), reply])[1] is reply
    assert memory.recall("hello")[0].text == "Hello."


@pytest.mark.parametrize("switch", ["pause", "variable"])
def test_nothing_said_while_switched_off_is_ever_stored(sandbox, memory, monkeypatch, switch):
    memory.guard("s", history())
    sandbox.run("pause") if switch == "pause" else monkeypatch.setenv("HOLDOVER_DISABLE", "1")
    private = [*history()[-2:], user("My zebra is ill.")]
    assert memory.guard("s", private) == private
    sandbox.run("unpause") if switch == "pause" else monkeypatch.delenv("HOLDOVER_DISABLE")
    guarded = memory.guard("s", [*private, assistant("Poor zebra."), user("Back to work.")])
    assert "Never push" in restored(guarded)[0]
    assert b"zebra" not in sandbox.stored_bytes()
    assert b"Back to work." in sandbox.stored_bytes()


def test_a_broken_store_does_not_stop_the_loop(sandbox, workspace, caplog):
    sandbox.write(Path(workspace.project_folder, "project.db"), "not a database" * 100)
    with Holdover() as memory:
        assert memory.guard("s", history()) == history()
    assert "holdover doctor" in caplog.text


@pytest.mark.parametrize("messages", ["hello", user("hello"), None, [{"content": "x"}], [user(7)]])
def test_what_is_no_list_of_messages_is_refused(memory, messages):
    with pytest.raises(HoldoverError, match="essage"):
        memory.guard("s", messages)


@pytest.mark.parametrize("field", ["type", "role", "name", "content", "timestamp", "tool_call_id"])
@pytest.mark.parametrize("value", [["function_call"], {"a": 1}, 1.5, True])
def test_a_field_of_the_wrong_type_is_read_or_refused_clearly(memory, field, value):
    for message in ({}, user("Hello"), {"role": "tool"}):
        try:
            assert memory.guard(new_id(), [message | {field: value}]) == [message | {field: value}]
        except HoldoverError as error:
            assert "Message 1" in str(error)


@pytest.mark.parametrize("calls", [5, ["x"], [{"function": "x"}]])
def test_faulty_tool_calls_are_refused_by_their_message(memory, calls):
    with pytest.raises(HoldoverError, match="Message 2 has faulty tool calls"):
        memory.guard("s", [user(RULE), {"role": "assistant", "tool_calls": calls}])


def test_arguments_and_results_may_be_plain_data(memory, workspace):
    call = {"id": "1", "name": "get_rate", "args": {"day": date(2026, 3, 2)}}
    result = {"role": "tool", "tool_call_id": "1", "content": {"rate": 7}}
    memory.guard("s", [{"role": "assistant", "tool_calls": [call]}, result])
    stored = workspace.db.execute("SELECT text, output FROM events").fetchone()
    assert tuple(stored) == ('{"day": "2026-03-02"}', '{"rate": 7}')


def test_the_example_runs_and_gets_its_first_instruction_back(sandbox):
    example = Path(__file__).parents[2] / "examples" / "agent_loop.py"
    printed = sandbox.execute([sys.executable, example]).stdout
    assert "Never push without showing me the diff first" in printed
    assert not sandbox.data.exists()
