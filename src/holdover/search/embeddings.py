"""Documents' vectors, and fusing closeness in meaning with the lexical score."""

import sqlite3

import numpy as np
from numpy.typing import NDArray

from holdover.search.bm25 import Question
from holdover.search.documents import Document, load_documents
from holdover.search.encoder import Encoder, Vectors
from holdover.search.filters import Filters
from holdover.search.index import read_state, write_state
from holdover.search.query import Scores
from holdover.store.database import Transaction
from holdover.text.markdown import prose

_BATCH = 8_192
_NEAREST = 100
_RELATED = 0.2  # the cosine above the usual one that makes a hit without any word in common
_BEST_LEXICAL = 6.0  # the best lexical match counts as this many standard deviations
_MEANING = 0.7
# What a small store is assumed to be like, and for how many documents the assumption counts.
_USUAL_COSINE, _USUAL_SPREAD, _ASSUMED = 0.05, 0.1, 20


def without_vectors(db: sqlite3.Connection, model: Encoder, limit: int = -1) -> list[int]:
    """The numbers of the documents that this model has not seen, the newest first."""
    seen = "SELECT number FROM vectors" if _holds(db, model) else ""
    query = (
        f"SELECT number FROM documents WHERE number NOT IN ({seen}) ORDER BY number DESC LIMIT ?"
    )
    return [row[0] for row in db.execute(query, (limit,))]


def add_vectors(db: sqlite3.Connection, model: Encoder, numbers: list[int]) -> None:
    """Store these documents' vectors, and drop any that another model made."""
    documents = load_documents(db, numbers)
    vectors = model.encode([_gist(document) for document in documents]).astype("<f2")
    with Transaction(db):
        if not _holds(db, model):
            db.execute("DELETE FROM vectors")
            write_state(db, "model", model.identity)
        db.executemany(  # a document may have been purged while the model ran
            "INSERT OR REPLACE INTO vectors SELECT number, ? FROM documents WHERE id = ?",
            [(v.tobytes(), document.id) for v, document in zip(vectors, documents, strict=True)],
        )


def fuse(
    model: Encoder,
    scopes: dict[str, sqlite3.Connection],
    question: Question,
    filters: Filters,
    lexical: Scores,
) -> Scores:
    """Add each document's closeness in meaning, as a z-score, to its lexical score."""
    asked = model.encode([question.subject])[0]
    compared = {s: _compare(db, asked, filters) for s, db in scopes.items() if _holds(db, model)}
    if not compared:
        return lexical
    usual, spread = _background(np.concatenate([cosines for _, cosines in compared.values()]))
    best = max(lexical.values(), default=1.0)
    scores = {key: _BEST_LEXICAL * score / best for key, score in lexical.items()}
    for scope, (numbers, cosines) in compared.items():
        nearest = np.argsort(-cosines)[:_NEAREST]
        for number in numbers[nearest[cosines[nearest] > usual + _RELATED]].tolist():
            scores.setdefault((scope, number), 0.0)
        wanted = np.isin(numbers, [number for where, number in scores if where == scope])
        for number, cosine in zip(numbers[wanted].tolist(), cosines[wanted].tolist(), strict=True):
            scores[scope, number] += _MEANING * (cosine - usual) / spread
    return {key: max(0.0, score) for key, score in scores.items()}


def _holds(db: sqlite3.Connection, model: Encoder) -> bool:
    return bool(read_state(db, "model", "") == model.identity)


def _gist(document: Document) -> str:
    text = prose(document.text).strip() or document.text
    return text if text.startswith(document.title) else f"{document.title}\n{text}"


def _compare(
    db: sqlite3.Connection, asked: Vectors, filters: Filters
) -> tuple[NDArray[np.int64], Vectors]:
    condition, values = filters.as_sql()
    rows = db.execute(
        f"SELECT number, vector FROM vectors JOIN documents USING (number) WHERE {condition}",
        values,
    )
    numbers: list[int] = []
    cosines = [np.zeros(0, np.float32)]
    while batch := rows.fetchmany(_BATCH):
        numbers += [row[0] for row in batch]
        matrix = np.frombuffer(b"".join([row[1] for row in batch]), "<f2").reshape(len(batch), -1)
        cosines.append(matrix.astype(np.float32) @ asked)
    return np.array(numbers, np.int64), np.concatenate(cosines)


def _background(cosines: Vectors) -> tuple[float, float]:
    """The mean and standard deviation of the cosines."""
    count = len(cosines) + _ASSUMED
    usual = (float(cosines.sum()) + _ASSUMED * _USUAL_COSINE) / count
    squares = float(((cosines - usual) ** 2).sum()) + _ASSUMED * _USUAL_SPREAD**2
    return usual, float((squares / count) ** 0.5)
