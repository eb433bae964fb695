import pytest

from holdover.hosts.registry import load_host
from holdover.ingest.transcripts import read_transcript
from holdover.ingest.turns import index_journal
from holdover.search.filters import Filters
from tests.hits import search


@pytest.fixture
def journal(workspace):
    """Reads a session's transcript into the journal, and leaves it unindexed."""
    host = load_host("claude-code")
    return lambda session: read_transcript(workspace, host, host.describe(str(session.path)))


def texts(workspace, question, **filters):
    return [hit.text for hit in search(workspace, question, Filters(**filters), limit=10_000)]


def test_words_are_indexed_and_tool_output_is_not(sandbox, workspace, journal):
    session = sandbox.session()
    session.user("About giraffes")
    session.shell("cat zoo", "giraffe giraffe")
    session.edit("zoo/giraffe.py")
    session.assistant("Done with the neck.")
    journal(session)
    assert index_journal(workspace.db) == 2
    assert index_journal(workspace.db) == 0
    assert set(texts(workspace, "giraffe")) == {"About giraffes", "Done with the neck."}
    assert texts(workspace, "", file="zoo") == ["Done with the neck."]


def test_a_hook_indexes_at_a_stop_and_not_at_a_prompt(sandbox, workspace):
    session = sandbox.session()
    session.prompt("About giraffes")
    assert texts(workspace, "giraffe") == []
    session.stop()
    assert texts(workspace, "giraffe")[0] == "About giraffes"


def test_a_backlog_is_taken_in_parts_and_nothing_is_lost(sandbox, workspace, journal):
    session = sandbox.session()
    for number in range(60):
        session.user(f"giraffe {number} " + "filler words " * 2_000)
    journal(session)
    first = index_journal(workspace.db, seconds=0.001)
    assert first < 60
    assert first + index_journal(workspace.db) == len(texts(workspace, "giraffe")) == 60


def test_a_huge_message_is_found_by_its_end_and_returned_whole(sandbox, workspace, journal):
    session = sandbox.session()
    session.user(message := "filler words " * 10_000 + "giraffe")
    journal(session)
    index_journal(workspace.db)
    assert texts(workspace, "giraffe") == [message]


@pytest.mark.parametrize(
    ("change", "left"),
    [
        ("UPDATE events SET state = 'purged', text = ''", []),
        ("UPDATE events SET state = 'rewound'", []),
        ("UPDATE events SET text = 'a walrus'", ["a walrus"]),
        ("DELETE FROM threads", []),
    ],
)
def test_the_index_follows_the_journal(sandbox, workspace, journal, change, left):
    session = sandbox.session()
    session.user("a giraffe")
    journal(session)
    index_journal(workspace.db)
    workspace.db.execute(change)
    assert texts(workspace, "giraffe") == []
    index_journal(workspace.db)
    assert texts(workspace, "giraffe walrus") == left
