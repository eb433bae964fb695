"""Quoting a document."""

from collections.abc import Mapping

from holdover.packing.items import clip
from holdover.search.documents import Document
from holdover.text.excerpts import excerpt
from holdover.text.pasted import marked_excerpt

_LONGEST_QUESTION = 200


def quote(document: Document, sought: Mapping[str, float], length: int) -> str:
    """Its most relevant sentences. Those of the user's say so if they hold pasted text."""
    words = excerpt(document.text, sought, length)
    if document.type != "user":
        return words
    regarding = f" (in answer to “{clip(document.title, _LONGEST_QUESTION)}”)" * bool(
        document.title
    )
    return marked_excerpt(words, document.text) + regarding
