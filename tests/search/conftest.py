import pytest

from holdover.search.documents import Document
from holdover.search.index import put
from tests.hits import search


@pytest.fixture
def store(workspace):
    """Puts texts, named by keyword, into the project's index."""

    def store(db=None, *, kind="note", about=None, **texts):
        details = {"at": 1_700_000_000.0} | (about or {})
        documents = [Document(name, kind, text, **details) for name, text in texts.items()]
        return put(db or workspace.db, documents)

    return store


@pytest.fixture
def found(workspace):
    """The ids that a search finds, best first."""
    return lambda *arguments, **options: [h.id for h in search(workspace, *arguments, **options)]
