import pytest
from hypothesis import given
from hypothesis import strategies as st

from holdover.search import index
from holdover.search.click_feedback import forget_questions, note_opened, note_question
from holdover.search.documents import Document, find_documents

# Naming the characters spares Hypothesis building its table of all Unicode.
TEXTS = st.text('ab_Z9 "-*:\n\0é用户デ😀')


def test_a_document_comes_back_as_it_was_put(workspace):
    fields = {"title": "T", "session": "s", "speaker": "Ann", "type": "X", "outcome": "ok"}
    fields |= {"marker": "m", "files": ["a/b.py"], "tags": ["t"], "volunteered": True, "at": 5.0}
    index.put(workspace.db, [Document("abc", "note", "text", **fields)])
    (document,) = find_documents(workspace.db, "ab")
    assert document._asdict().items() >= fields.items()


def test_putting_an_id_again_replaces_its_text_and_keeps_its_utility(workspace, store, found):
    store(a="giraffe")
    index.set_utility(workspace.db, "a", 0.5)
    store(a="walrus")
    assert (found("giraffe"), found("walrus")) == ([], ["a"])
    assert find_documents(workspace.db, "a")[0].utility == 0.5


def test_a_withheld_document_is_found_again_once_released(workspace, store, found):
    store(a="giraffe")
    index.withhold(workspace.db, ["a"])
    assert found("giraffe") == found("") == []
    assert index.release(workspace.db, ["a"]) == 1
    assert found("giraffe") == ["a"]


def test_a_purged_document_can_be_neither_put_back_nor_released(workspace, store, found):
    store(a="giraffe")
    index.withhold(workspace.db, ["a"], purge=True)
    index.withhold(workspace.db, ["a"])
    assert index.release(workspace.db, ["a"]) == store(a="giraffe") == 0
    assert found("giraffe") == []


@pytest.mark.parametrize("others", [0, 300])
def test_scrubbing_leaves_no_term_in_the_file(sandbox, workspace, store, others):
    store(secret="qqxyzzy plugh", about={"files": ["zzfrob.py"]})
    for number in range(others):
        store(**{f"n{number}": f"plain note {number}"})
    note_question(workspace, "qqxyzzy note", ["n1", "secret"])
    note_opened(workspace, "n1")
    assert b"xyzzy" in sandbox.stored_bytes()
    index.remove(workspace.db, ["secret"])
    forget_questions(workspace.db)
    index.compact(workspace.db)
    workspace.db.execute("VACUUM")
    workspace.close()
    assert b"xyzzy" not in sandbox.stored_bytes()
    assert b"zfrob" not in sandbox.stored_bytes()


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from(["", "g"]), st.none() | TEXTS)))
def test_the_index_agrees_with_its_documents_after_any_changes(workspace, changes):
    db = workspace.db
    for name, group, text in changes:
        if text is None:
            index.remove(db, [name])
        else:
            index.put(db, [Document(name, "note", text, at=1, group=group, files=[name])])
    db.execute("INSERT INTO document_terms (document_terms, rank) VALUES ('integrity-check', 1)")
    count, length = db.execute("SELECT count(*), total(length) FROM documents").fetchone()
    assert [index.read_state(db, name, 0) for name in ("documents", "length")] == [count, length]
    assert db.execute("SELECT count(*) FROM document_files").fetchone()[0] == count
