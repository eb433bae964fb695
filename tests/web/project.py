"""A project with something for every page."""

import json

from holdover.journal.events import SHELL
from holdover.memory import remember as remembering
from holdover.memory.table import find_memory
from holdover.pitfalls.detection import record_failures
from holdover.store.workspace import Workspace
from tests.past import Past

MARKUP = '</textarea></pre>"><img src=x onerror="window.ran=1"><script>window.ran=1</script>'
DECISION = "The ledger export must round half cents to even, since the bank reconciles that way."
REPORT = "The ledger export rounds half cents the wrong way, and the bank cannot reconcile it."


def remember(sandbox, content, by="user", **fields):
    with Workspace(sandbox.project, sandbox.data) as workspace:
        return remembering.remember(workspace, content, by, **fields).memory.id


def stored(sandbox, memory_id):
    with Workspace(sandbox.project, sandbox.data) as workspace:
        return find_memory(workspace, memory_id)


def fill(sandbox):
    sandbox.make_repository(sandbox.project)
    write_cartridges(sandbox)
    decide(sandbox)
    for task in ("Add the basket page.", "Mend the login form.", "Speed up the build."):
        session = sandbox.session()
        session.user(f"{task} Always use pnpm to install packages.")
        session.assistant("Done.")
    long = sandbox.session()
    for number in range(130):
        long.user(f"Count the stock on warehouse shelf{number}")
    marked = sandbox.session("marked")
    marked.user(f"Look at {MARKUP}")
    marked.shell(f"echo '{MARKUP}'", MARKUP)
    marked.assistant(f"It holds\n```html\n{MARKUP}\n```\n" + "line\n" * 10)
    _compact_twice(sandbox.session("rounding"))
    _compact_unseen(sandbox.session("unseen"))
    remember(sandbox, "The warehouse closes at noon")
    sandbox.run("index")


def teach(sandbox):
    """Lessons and a pitfall, which one session is then given."""
    with Workspace(sandbox.project, sandbox.data) as workspace:
        for said in ("no Docker in here", "Docker is not installed, stop trying"):
            past = Past(workspace).teaches("Docker is not available.", said)
            past.call(SHELL, "tool sync --quick", "error: unknown flag: --quick", failed=True)
            past.shell("tool sync --shallow")
        Past(workspace).teaches(
            "Ask Zorblatt before a release.", "releases need a nod from Zorblatt"
        )
        Past(workspace).teaches(f"Quote {MARKUP}", f"mind the {MARKUP}")
        Past(workspace).teaches("Sort imports by length.")
        record_failures(workspace)
    sandbox.session().start()


def decide(sandbox):
    session = sandbox.session()
    session.user("Which rounding does the ledger export use for half cents?")
    session.assistant(DECISION)
    return session


def write_cartridges(sandbox):
    sandbox.write(
        ".holdover/constitution.yaml",
        "name: shop\nlaws:\n  - id: cents\n    rule: Keep money in cents.\n    strength: hard\n"
        f"  - id: markup\n    rule: {json.dumps('Escape ' + MARKUP)}\n    strength: soft\n",
    )
    skills = {"migrations": "Change tables safely", "escaping": f"Quote {MARKUP}"}
    for name, about in (skills | {"translations": "Edit message catalogues"}).items():
        header = f"---\nname: {name}\ndescription: {json.dumps(about)}\n---\n"
        sandbox.write(sandbox.data / "skills" / name / "SKILL.md", f"{header}Go step by step.\n")
    rules = {"migrations": {"promptTriggers": {"keywords": ["schema migration"]}}}
    sandbox.write(sandbox.data / "skill-rules.json", json.dumps({"skills": rules}))


def _compact_unseen(session):
    """No hook runs in it."""
    session.user("Translate the checkout into Dutch")
    session.call("Skill", {"skill": "shop:translations"})
    session.edit("dutch.po")
    session.record("system", subtype="compact_boundary", compactMetadata={"trigger": "auto"})
    session.user("Some translating was done.", isCompactSummary=True)
    session.user("Now into Frisian as well")
    session.edit("frisian.po")


def _compact_twice(session):
    session.start()
    session.prompt("Round the cart total once, with a schema migration")
    session.shell("pytest -q", "3 passed")
    session.edit("totals.py")
    session.assistant("The total is rounded once.", tokens=90_000)
    session.compact(summary=f"First summary {MARKUP}")
    session.prompt("Remember that invoices are numbered without gaps")
    session.assistant("Noted.", tokens=20_000)
    session.user("Now the refunds, please")
    session.assistant("On it.", tokens=120_000)
    session.compact(summary="Second summary")
    session.stop()
