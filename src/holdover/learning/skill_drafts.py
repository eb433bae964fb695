"""A procedure as a skill's file."""

from __future__ import annotations

import io
import re
from typing import Any

from ruamel.yaml import YAML

from holdover.cartridges.skills.reading import read_source
from holdover.cartridges.skills.stamping import with_renderings
from holdover.learning.candidates import Candidate, split_steps
from holdover.search.terms import STOP_WORDS, words
from holdover.store.ids import short

_NAMING_WORDS = 4
_LONGEST_KEYWORD = 60


def skill_name(candidate: Candidate) -> str:
    """A name from the procedure's first words, which its id keeps apart from any other."""
    plain = [word.lower() for word in words(candidate.text) if word.isascii() and word.isalpha()]
    telling = [word for word in dict.fromkeys(plain) if word not in (*STOP_WORDS, "run", "always")]
    return "-".join([*telling[:_NAMING_WORDS], short(candidate.id)])[-64:]


def skill_text(candidate: Candidate, provenance: list[str], path: str) -> str:
    """The skill in Skill Schema v1.1, with its three renderings."""
    name, (purpose, steps) = skill_name(candidate), split_steps(candidate.text)
    commands = re.findall(rf"`([^`]{{1,{_LONGEST_KEYWORD}}})`", candidate.text)
    aim = re.sub(r"(?i)^(?:to|when|whenever|before|for) |`", "", purpose)
    skill: dict[str, Any] = {
        "id": f"skill_{name.replace('-', '_')}",
        "name": name,
        "version": "1.0.0",
        "scope": "project",
        "tier": "tested" if candidate.fixed_failure or candidate.best.steps else "untested",
        "description": {"short": candidate.text},
        "triggers": {"hard": {"intents": [aim] if aim else []}, "soft": {"keywords": commands}},
        "content": {"steps": [step[0].upper() + step[1:] + "." for step in steps]},
        "lifecycle": {"provenance": provenance},
    }
    yaml, stream = YAML(), io.StringIO()
    yaml.width = 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(skill, stream)
    return with_renderings(stream.getvalue(), read_source(stream.getvalue(), path))
