"""Routing among 86 skills by many authors, all installed at once, through the prompt hook.

Usage: python -m benchmarks.routing_mixed FOLDER

A model that had not seen the code wrote the prompts in `routing_prompts/`, many of them without
the skill's own words. They are split by skill. Tune on `dev.json` alone, and do not read the
misses of `test.json`. The limits guard against getting worse: they are just below today's figures.
"""

import json
import re
import shutil
import sys
from pathlib import Path

from benchmarks.harness import installed_sandbox, report
from holdover.skills.parse import read_source
from tests.sandbox import Sandbox

PROMPTS = Path(__file__).with_name("routing_prompts")
MOST_MISSED, MOST_FALSE_ALARMS = 66, 4  # percent


def first_named(sandbox: Sandbox, prompt: str) -> str:
    """The skill that a new session is offered first, or ''."""
    found = re.search(r"^- The skill `(.+?)`", sandbox.session().prompt(prompt).context, re.M)
    return found[1] if found else ""


def name_of(file: Path) -> str:
    """The name in a skill's file. Of several skills with one name, any counts as right."""
    return read_source(file.read_text("utf-8-sig", errors="replace"), str(file)).name


def measure(sandbox: Sandbox, half: str, names: dict[str, str]) -> list[bool]:
    data = json.loads((PROMPTS / f"{half}.json").read_bytes())
    missed = [
        first_named(sandbox, prompt["text"]) not in {names[folder] for folder in prompt["skills"]}
        for prompt in data["prompts"]
    ]
    alarms = [bool(first_named(sandbox, prompt)) for prompt in data["unrelated"]]
    return [
        report(
            f"{half}: {title}, of {len(cases)}", 100 * sum(cases) / len(cases), "%", at_most=most
        )
        for title, cases, most in (
            ("right skill not first", missed, MOST_MISSED),
            ("unrelated prompts that get a skill", alarms, MOST_FALSE_ALARMS),
        )
    ]


def main(data: Path) -> bool:
    skills = data / "files" / "skill-md"
    names = {file.parent.name: name_of(file) for file in skills.glob("*/SKILL.md")}
    with installed_sandbox() as sandbox:
        shutil.copytree(skills, sandbox.home / ".claude" / "skills")
        sandbox.run("index")
        return all(measure(sandbox, "dev", names) + measure(sandbox, "test", names))


if __name__ == "__main__":
    raise SystemExit(not main(Path(sys.argv[1])))
