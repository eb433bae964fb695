"""The prompt hook and the tool gate with 1,000 skills installed."""

import random
from itertools import accumulate

from benchmarks.harness import hook_ratio, installed_sandbox, payload, report
from holdover.text.word_lists import ENGLISH
from tests.sandbox import Sandbox
from tests.skill_files import TOPICS, add_rules, add_skill

SKILLS, RULES = 1000, 50
# Reported without a limit: every one of its words is in many skills.
WORST = "200 different common words"
PROMPTS = {
    "an unrelated prompt": "Please rename that helper, update the docs and then run the tests",
    "a prompt that names a skill": "One of our tests fails intermittently on CI, maybe a race",
    WORST: " ".join(sorted(ENGLISH)[:200]),
}


def install_skills(sandbox: Sandbox, count: int = SKILLS) -> None:
    """Skills of a usual size, whose words are as unevenly spread as a language's."""
    chance = random.Random(1)
    common = sorted(ENGLISH)
    chance.shuffle(common)
    words = common + ["".join(chance.choices("aeioubcdfglmnprst", k=8)) for _ in range(20_000)]
    odds = list(accumulate(1 / (rank + 10) for rank in range(len(words))))

    def text(length: int) -> str:
        return " ".join(chance.choices(words, cum_weights=odds, k=length))

    folder = sandbox.home / ".claude" / "skills"
    for name in TOPICS:
        add_skill(sandbox, name, folder=folder)
    for _ in range(count - len(TOPICS)):
        name = "-".join(chance.sample(words, 2))
        add_skill(sandbox, name, text(40), folder=folder, body=text(800))


def install_rules(sandbox: Sandbox) -> None:
    """Rules with keywords, a pattern and a path each, of which half block."""
    names = [*TOPICS, *(f"other-{number}" for number in range(RULES - len(TOPICS)))]
    rules = {
        name: {
            "enforcement": ("suggest", "block")[number % 2],
            "promptTriggers": {
                "keywords": [f"{name} {word}" for word in ("guide", "setup", "review")],
                "intentPatterns": [f"(add|update).*?{name}"],
            },
            "fileTriggers": {"pathPatterns": [f"src/{name}/**/*.py"]},
        }
        for number, name in enumerate(names)
    }
    add_rules(sandbox, rules)


def measure(sandbox: Sandbox, setting: str) -> list[bool]:
    sandbox.run("index")
    session = sandbox.session()
    session.start()
    assert "flaky-tests" in session.prompt(PROMPTS["a prompt that names a skill"]).context
    results = []
    for title, prompt in PROMPTS.items():
        ratio = hook_ratio(
            sandbox,
            lambda _, text=prompt: payload(sandbox.session(), "UserPromptSubmit", prompt=text),
        )
        limit = None if title == WORST else 4.5
        results.append(report(f"{setting}: {title}", ratio, "x", at_most=limit))
    edit = {"file_path": str(sandbox.project / "src" / "app.py"), "content": "x = 1"}
    call = payload(session, "PreToolUse", tool_name="Write", tool_input=edit)
    ratio = hook_ratio(sandbox, lambda _: call)
    return [*results, report(f"{setting}: the gate at an edit", ratio, "x", at_most=3)]


def main() -> bool:
    with installed_sandbox() as sandbox:
        install_skills(sandbox)
        results = measure(sandbox, "1,000 skills")
        install_rules(sandbox)
        return all(results + measure(sandbox, f"and {RULES} rules"))


if __name__ == "__main__":
    raise SystemExit(not main())
