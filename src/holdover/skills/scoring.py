"""Scoring skills by the terms that they share with a prompt."""

import json
from typing import NamedTuple

from holdover.skills.catalog import Catalog
from holdover.skills.index import WEIGHT_UNIT, read_column
from holdover.skills.model import SkillFile
from holdover.skills.prompt import Prompt, derived_nouns, pairs

_MOST_CANDIDATES, _MOST_CUED = 8, 20
_OPENING_TERMS, _ENDING_TERMS = 90, 30
_NAME_BONUS = 0.6
_BODY_REACH = 3  # the body can at most triple what the name and description earned
_SHORT_PROMPT = 5  # terms added to a prompt's length, so that one word does not decide
_EVEN_ODDS = 0.25  # the score that gives a confidence of one half
_FEW_SKILLS, _CROWDING = 30, 0.12
_LEAST_SCORE = 0.15
_HEADS = """
SELECT id, SUM(weight), MIN(1, SUM(share_of_name)), MAX(is_cue) FROM heads
WHERE term IN (SELECT value FROM json_each(?)) GROUP BY id
"""


class SkillScore(NamedTuple):
    """A skill that shares words with the prompt; `is_cued` if one belongs to a trigger."""

    file: SkillFile
    score: float
    terms: list[str]
    is_cued: bool


def relevant(catalog: Catalog, prompt: Prompt) -> list[SkillScore]:
    """The skills most like the prompt, best first, and those whose triggers are worth testing."""
    terms = prompt.terms[:_OPENING_TERMS] + prompt.terms[_OPENING_TERMS:][-_ENDING_TERMS:]
    query = {*terms, *pairs(terms), *derived_nouns(prompt.words)}
    if not query or not catalog.by_id:
        return []
    # Among many skills one is more likely to share words with a prompt by chance.
    crowding = max(1, len(catalog.by_id) / _FEW_SKILLS) ** _CROWDING
    scale = crowding * (len(set(terms)) + _SHORT_PROMPT) ** 0.5
    hits = []
    for file_id, head, bonus, is_cued in _candidates(catalog, query):
        if is_cued or head * _BODY_REACH * bonus / scale >= _LEAST_SCORE:
            weights = read_column(catalog.db, file_id, "weights") or {}
            shared = sorted(weights.keys() & query, key=lambda term: (-weights[term], term))
            total = WEIGHT_UNIT * sum(weights[term] for term in shared)
            score = min(total, head * _BODY_REACH) * bonus / scale
            hits.append(SkillScore(catalog.by_id[file_id], score, shared, is_cued))
    return sorted(hits, key=lambda hit: (-hit.score, hit.file.name))


def confidence(score: float, best: float) -> float:
    """A score from 0 to 1. It falls steeply behind the best: skills on one subject share words."""
    strength = score * (score / best) ** 3 if best else 0
    return strength / (strength + _EVEN_ODDS)


def _candidates(catalog: Catalog, query: set[str]) -> list[tuple[int, float, float, bool]]:
    rows = [
        (file_id, head, 1 + _NAME_BONUS * share_of_name**2, is_cued)
        for file_id, head, share_of_name, is_cued in catalog.db.execute(
            _HEADS, (json.dumps(list(query)),)
        )
        if file_id in catalog.by_id
    ]
    rows.sort(key=lambda row: -row[1] * row[2])
    return rows[:_MOST_CANDIDATES] + [row for row in rows[_MOST_CANDIDATES:] if row[3]][:_MOST_CUED]
