"""Run every command that takes `--json` on a small project, and list the fields that it prints."""

import json
import tempfile

from tests import other_stores
from tests.compatibility.write import SESSION, fill
from tests.handoff_work import todos
from tests.postgres import Postgres
from tests.sandbox import Sandbox
from tests.skill_files import add_rules, add_skill

_TYPES = {dict: "object", list: "list", str: "string", int: "number", float: "number", bool: "flag"}
_CONSTITUTION = "name: shop\nlaws:\n  - {id: cents, rule: Keep money in cents., strength: hard}\n"
_FOREIGN_HANDOFF = "goal: Port the importer\nnow: Run the tests\nstatus: in_progress\n\tbad: tab\n"
_FULL_HANDOFF = """\
id: handoff000001
task_summary: Port the importer
current_state: blocked
tags: [import]
last_request: Port it
last_answer: It is half done
key_decisions: [Stream the rows]
blockers: [No sample file]
open_questions: [Which encoding]
notes: See the log
extra: {}
"""


def json_fields():
    """A line for each field, with its type."""
    with tempfile.TemporaryDirectory() as root:
        tour = _Tour(Sandbox(root))
        for part in (
            _sessions,
            _cartridges,
            _handoffs,
            _promotions,
            _lessons,
            _transfers,
            _memories,
        ):
            part(tour)
    return sorted(tour.lines)


class _Tour:
    def __init__(self, sandbox):
        self.sandbox, self.lines = sandbox, set()
        sandbox.make_repository(sandbox.project)

    def run(self, command, *arguments, variant=""):
        done = self.sandbox.run(*command.split(), *arguments, "--json", check=False)
        assert done.stdout, done.stderr
        value = json.loads(done.stdout)
        name = f"{command} ({variant})" if variant else command
        self.lines |= {f"json {name}: {field}" for field in _fields(value, "$")}
        return value

    def show(self, entry_id):
        self.run("show", entry_id, variant=self.sandbox.json("show", entry_id)["kind"])


def _fields(value, path):
    yield path if value is None else f"{path} {_TYPES[type(value)]}"
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _fields(inner, f"{path}.{name}")
    elif isinstance(value, list):
        for inner in value:
            yield from _fields(inner, f"{path}[]")


def _sessions(tour):
    sandbox = tour.sandbox
    sandbox.write(".holdover/constitution.yaml", _CONSTITUTION)
    add_skill(sandbox, "pdf-forms")
    add_rules(sandbox, {"pdf-forms": {"promptTriggers": {"keywords": ["pdf"]}}})
    sandbox.git("add", ".")
    sandbox.git("commit", "-m", "Add the constitution")
    fill(sandbox)
    session = sandbox.session()
    session.prompt("Flatten the pdf. We decided to use qpdf instead of pdftk.")
    session.call("Skill", {"skill": "pdf-forms"})
    todos(session, Flatten="pending")
    session.shell("pytest -q", "3 passed")
    session.stop("It is flat.")
    session.end()
    for command in ("index", "status", "doctor", "digest", "project list"):
        tour.run(command)
    tour.run("context", "flatten the pdf")
    items = tour.run("restore")["items"]
    for entry_id in (SESSION, "cents", *(item["id"] for item in items if len(item["id"]) == 13)):
        tour.show(entry_id)
    for hit in tour.run("recall", "export constitution"):
        tour.show(hit["id"])


def _cartridges(tour):
    tour.run("constitution show")
    tour.run("constitution test", "git push -f")
    tour.run("skills list")
    tour.run("skills show", "pdf-forms")
    tour.run("skills match", "fill in the pdf")
    tour.run("skills stats")
    tour.run("check", tour.sandbox.write("other/constitution.yaml", "laws: 3\n"))
    report = tour.sandbox.write("report.md", "- ✓ VERIFIED export.py queues the job\n")
    tour.run("check", report, "--session", SESSION)


def _handoffs(tour):
    tour.sandbox.write(".holdover/handoffs/port.yaml", _FULL_HANDOFF)
    tour.run("handoff create", "--session", SESSION, "--notes", "See the log")
    tour.run("handoff list")
    tour.show(tour.run("handoff show", SESSION)["id"])
    tour.run("handoff show", "handoff000001")
    tour.run("handoff resume", SESSION)
    tour.run("handoff migrate", tour.sandbox.write("old/handoff.yaml", _FOREIGN_HANDOFF))


def _promotions(tour):
    for task in ("Add the basket page.", "Mend the login form.", "Speed up the build."):
        session = tour.sandbox.session()
        session.user(f"{task} Always use pnpm to install packages.")
        session.assistant("Done.")
    tour.run("index")
    candidate = tour.run("promote")["candidates"][0]["id"]
    tour.show(candidate)
    tour.run("promote reject", candidate, "--yes")
    tour.run("promote accept", candidate, "--yes")
    tour.run("promote")
    tour.show(candidate)
    tour.run("promote undo", candidate, "--yes")


def _lessons(tour):
    tour.sandbox.session().user("There is no Docker in here")
    lesson = {"statement": "No Docker.", "evidence": ["no Docker"], "triggers": ["docker"]}
    answer = tour.sandbox.write("answer.json", json.dumps({"lessons": [lesson]}))
    tour.run("learn", "--dry-run", variant="dry run")
    tour.run("learn", "--yes", "--command", f"cat {answer.name}")
    tour.show(tour.run("lessons")[0]["id"])


def _transfers(tour):
    sandbox = tour.sandbox
    other_stores.claude_mem(sandbox)
    tour.run("import", variant="sources")
    graph = other_stores.graph(sandbox)
    graph.write_text(graph.read_text(encoding="utf-8") + "\nnot json\n", encoding="utf-8")
    tour.run("import", graph)
    tour.run("import", graph)
    shared = sandbox.json("remember", "Staging is read-only", "--yes")["id"]
    with Postgres() as postgres:
        sandbox.run("sync", "init", postgres.url(postgres.new_database(), "admin"), "--yes")
        sandbox.run("sync", "share", shared, "--yes")
        tour.run("sync", "--dry-run", variant="dry run")
        tour.run("sync", "--yes")


def _memories(tour):
    path = tour.sandbox.write("cart.py", "")
    memory = tour.run("remember", "Carts expire in a day", "--tag", "cart", "--file", path, "--yes")
    tour.run("recall", "carts")
    tour.show(memory["id"])
    tour.run("forget", memory["id"], "--yes")
    tour.run("forget", memory["id"], "--purge", "--yes", variant="purge")
    tour.run("forget", SESSION, "--purge", "--yes", variant="purge")
