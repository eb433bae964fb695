import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from holdover.formats import json_edit

SETTINGS = """// Mine.
{
\t"url": "https://example.com/*not a comment*/", // trailing
\t/* "hooks": 1, */
\t"hooks": {
\t\t"Stop": [
\t\t\t{"command": "say done"} // keep me
\t\t]
\t} // last
}
"""
values = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | st.sampled_from(["//", '"/*', "é", ",]"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=8,
)


@pytest.mark.parametrize("text", [SETTINGS, SETTINGS.replace("\n", "\r\n")])
def test_adding_and_then_removing_entries_gives_back_the_same_bytes(text):
    data = json_edit.loads(text)
    data["hooks"]["Stop"].append({"command": "ours"})
    data["servers"] = {"ours": {"args": ["mcp"]}}

    changed = json_edit.rewrite(text, data)

    assert json_edit.loads(changed) == data
    assert '{"command": "say done"}, // keep me' in changed
    assert '\n\t\t"ours": {' in changed
    assert changed.count("\r\n") in (0, changed.count("\n"))
    assert json_edit.rewrite(changed, json_edit.loads(text)) == text


def test_removing_an_entry_keeps_the_comments_of_those_after_it():
    text = '[\n  "ours",\n  {"a": 1 /* why */} // theirs\n]'
    assert json_edit.rewrite(text, [{"a": 1}]) == '[\n  {"a": 1 /* why */} // theirs\n]'


def test_an_error_names_the_true_line():
    with pytest.raises(json.JSONDecodeError, match="line 4"):
        json_edit.loads('/* one\ntwo */\n{"a": 1\n"b": 2}')


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(values, values, st.sampled_from(["\n", " // note\n", " /* ] */ ", ""]))
def test_any_document_can_be_rewritten_to_any_data(old, new, line_end):
    text = json.dumps(old, indent=1).replace("\n", line_end)
    result = json_edit.loads(json_edit.rewrite(text, new))
    assert json.dumps(result, sort_keys=True) == json.dumps(new, sort_keys=True)
