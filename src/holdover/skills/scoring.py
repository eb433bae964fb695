"""Scoring skills by how much more they share with a prompt than the other skills do."""

import json
from typing import NamedTuple

from holdover.skills.catalog import Catalog
from holdover.skills.index import WEIGHT_UNIT, read_column
from holdover.skills.model import SkillFile
from holdover.skills.prompt import Prompt

# A score is divided by a power of the prompt's length, since chance matches grow with it.
_SHORT_PROMPT, _LENGTH_EFFECT = 10, 2 / 3  # the first is added, so that one word does not decide
# They also grow with the number of skills. Past a hundred, a higher bar would hide clear matches.
_FEW_SKILLS, _MANY_SKILLS, _CROWDING = 30, 100, 0.15
# A few skills give a poor average, so it includes imagined ones with this weight for each term.
_PRIOR_SKILLS, _PRIOR_WEIGHT = 3, 0.05
_EVEN_ODDS = 0.275  # the score that gives a confidence of one half
# These only bound the work.
_MOST_CANDIDATES, _MOST_CUED, _LEAST_SCORE = 8, 20, 0.1
_OPENING_TERMS, _ENDING_TERMS = 90, 30
_HEADS = """
SELECT id, SUM(weight), MAX(is_cue) FROM heads
WHERE term IN (SELECT value FROM json_each(?)) GROUP BY id
"""


class SkillScore(NamedTuple):
    """A skill that is like the prompt; `is_cued` if a shared term belongs to a trigger."""

    file: SkillFile
    score: float
    terms: list[str]
    is_cued: bool


def relevant(catalog: Catalog, prompt: Prompt) -> list[SkillScore]:
    """The skills most like the prompt, best first, and those whose triggers are worth testing."""
    query = {*prompt.terms[:_OPENING_TERMS], *prompt.terms[_OPENING_TERMS:][-_ENDING_TERMS:]}
    if not query or not catalog.by_id:
        return []
    rows = catalog.db.execute(_HEADS, (json.dumps(list(query)),)).fetchall()
    heads = {key: weight for key, weight, _ in rows if key in catalog.by_id}
    cued = {key for key, _, is_cued in rows if is_cued}
    count = len(catalog.by_id)
    total = sum(heads.values()) + _PRIOR_SKILLS * _PRIOR_WEIGHT * len(query)
    crowding = max(1, min(count, _MANY_SKILLS) / _FEW_SKILLS) ** _CROWDING
    scale = crowding * (len(query) + _SHORT_PROMPT) ** _LENGTH_EFFECT

    def score(key: int, shared: float) -> float:
        # What every skill shares with a prompt, such as a platform's name, speaks for none.
        average = (total - heads[key]) / (count + _PRIOR_SKILLS)
        return float(max(0, shared - average) / scale)

    ranked = sorted(heads, key=heads.__getitem__, reverse=True)
    likely = [key for key in ranked[:_MOST_CANDIDATES] if score(key, heads[key]) >= _LEAST_SCORE]
    hits = []
    for key in likely + [key for key in ranked if key in cued and key not in likely][:_MOST_CUED]:
        weights = read_column(catalog.db, key, "weights") or {}
        terms = sorted(weights.keys() & query, key=lambda term: (-weights[term], term))
        shared = WEIGHT_UNIT * sum(weights[term] for term in terms)
        hits.append(SkillScore(catalog.by_id[key], score(key, shared), terms, key in cued))
    return sorted(hits, key=lambda hit: (-hit.score, hit.file.name))


def confidence(score: float, best: float) -> float:
    """A score from 0 to 1. It falls steeply behind the best: skills on one subject share words."""
    odds = (score / _EVEN_ODDS) ** 2 * (score / best) ** 3 if best else 0
    return odds / (odds + 1)
