"""The last layer, for outside hooks: skills whose description means much the same as a prompt.

Hooks go without it. In a trial it added 18 ms to a prompt and 160 MB to the helper, and at the same
rate of suggestions it gained about 4 points on one test set and lost as many on the other.
"""

from __future__ import annotations

import sqlite3
from typing import TYPE_CHECKING

from holdover.search.models import load_model
from holdover.skills.catalog import Catalog
from holdover.skills.matches import Sign
from holdover.skills.model import Skill
from holdover.store.config import Config
from holdover.store.database import Transaction

if TYPE_CHECKING:
    from holdover.search.encoder import Encoder

_WORTH_NOTING, _WORTH_SUGGESTING = 0.4, 0.45  # cosines
_SUGGESTED_FROM = 0.6
_MOST_WORTH = 0.8  # likeness alone never loads a skill
_BEHIND_BEST = 0.05
_MOST_SKILLS = 3


def alike(catalog: Catalog, config: Config, prompt: str) -> list[tuple[Skill, Sign]]:
    """The skills closest in meaning to a prompt; none where the semantic model is not installed."""
    model = load_model(config) if catalog.by_id and prompt.strip() else None
    if model is None:
        return []
    import numpy as np

    vectors, asked = _vectors(catalog, model), model.encode([prompt])[0]
    cosines = {key: float(np.frombuffer(blob, np.float32) @ asked) for key, blob in vectors.items()}
    closest = sorted(cosines, key=cosines.__getitem__, reverse=True)[:_MOST_SKILLS]
    least = max(_WORTH_NOTING, max(cosines.values(), default=0) - _BEHIND_BEST)
    return [
        (skill, _sign(cosines[key]))
        for key in closest
        if cosines[key] >= least and (skill := catalog.skill(catalog.by_id[key]))
    ]


def _sign(cosine: float) -> Sign:
    worth = min(_MOST_WORTH, _SUGGESTED_FROM + cosine - _WORTH_SUGGESTING)
    return Sign(worth, f"similar in meaning ({cosine:.2f}; hooks skip this)", is_guess=True)


def _vectors(catalog: Catalog, model: Encoder) -> dict[int, bytes]:
    rows = catalog.db.execute("SELECT id, vector FROM vectors WHERE model = ?", (model.identity,))
    known = {key: blob for key, blob in rows if key in catalog.by_id}
    missing = (catalog.skill(file) for key, file in catalog.by_id.items() if key not in known)
    new = {
        skill.file.id: model.encode([f"{skill.name.replace('-', ' ')}: {skill.about}"]).tobytes()
        for skill in filter(None, missing)
    }
    if new:
        try:
            with Transaction(catalog.db) as db:
                values = [(key, model.identity, blob) for key, blob in new.items()]
                db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", values)
        except sqlite3.OperationalError:
            pass  # a read-only home: they are computed again next time
    return known | new
