"""Searching the index as a question would."""

from holdover.search import query
from holdover.search.bm25 import Question


def search(workspace, text, *arguments, **options):
    """The hits, one for each document."""
    question = Question(text, workspace.databases())
    matches = query.search(workspace, question, *arguments, **options)
    return [match.as_hit(question) for match in matches]
