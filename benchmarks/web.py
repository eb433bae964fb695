"""How long each page of `holdover ui` takes to answer in a store of 100,000 entries."""

import itertools
import statistics
import subprocess
import sys
import time

from benchmarks.harness import installed_sandbox, report
from benchmarks.search import Language
from holdover.journal.injections import record_injection
from holdover.journal.threads import open_thread
from holdover.memory import model
from holdover.memory.table import add_occurrence, write
from holdover.memory.validate import draft
from holdover.store.database import Transaction
from holdover.store.ids import new_id
from holdover.store.workspace import Workspace
from tests.page import Served, serving
from tests.web.project import teach, write_cartridges

MEMORIES = 10_000
LONG_SESSION, SESSIONS, EVENTS_EACH = 20_000, 700, 100
LIMIT = 200  # ms
_RUNS = 5
_TURN = (("prompt", "", 10), ("call", "shell", 6), ("answer", "", 40), ("answer", "", 20))
_WINDOW = 1_000  # events between compactions


def main() -> bool:
    """Print each page's median time, and return whether all are within the limit."""
    language = Language()
    with installed_sandbox() as sandbox:
        write_cartridges(sandbox)
        teach(sandbox)
        with Workspace(sandbox.project, sandbox.data) as workspace, Transaction(workspace.db):
            for _ in range(SESSIONS):
                _add_session(workspace, language, new_id(), EVENTS_EACH)
            event = _add_session(workspace, language, "long", LONG_SESSION)
            memory = [_add_memory(workspace, language) for _ in range(MEMORIES)][-1]
        sandbox.env = {k: v for k, v in sandbox.env.items() if not k.startswith("HF_")}  # no model
        index = [sys.executable, "-m", "holdover", "index"]  # too long for the sandbox's time-out
        subprocess.run(index, cwd=sandbox.project, env=sandbox.env, check=True)
        with serving(sandbox, "--yes", "--no-open") as served:
            pages = _pages(language, event, memory)
            results = [_time(served, name, path) for name, path in pages.items()]
            return all(results + _promotions(served))


def _pages(language: Language, event: str, memory: str) -> dict[str, str]:
    return {
        "Lessons": "",
        "Sessions": "sessions",
        "  their last page": f"sessions?page={SESSIONS // 20}",
        f"A session of {LONG_SESSION:,} events": "sessions/long",
        "  its compactions": "sessions/long?view=compactions",
        "  its last step": f"sessions/long?view=everything&at={event}",
        "Search": f"search?q={language.prose(6).replace(' ', '+')}",
        "  for the commonest word, page 5": f"search?q={language.words[0]}&page=5",
        "  by filters alone": "search?type=memory&since=52w",
        "A message": f"entries/{event}",
        "Memories": "memories",
        "  their last page ": f"memories?page={MEMORIES // 25}",
        "A memory": f"memories/{memory}",
        "Laws": "laws",
        "Skills": "skills",
        "Try a prompt": f"try?prompt={language.prose(30).replace(' ', '+')}",
        "Usage": "usage",
    }


def _promotions(served: Served) -> list[bool]:
    """The evidence is weighed in the background; the page answers meanwhile, and says so."""
    began = time.perf_counter()
    results = [_time(served, "Promotions, at first", "promotions")]
    while "Weighing the evidence" in (text := served.fetch("promotions").text):
        time.sleep(0.5)
    report("  seconds until the candidates are listed", time.perf_counter() - began, "s")
    candidate = "promotions/" + text.partition("/promotions/")[2].partition('"')[0]
    results += [_time(served, "  from then on", "promotions")]
    results += [_time(served, "A candidate", candidate)]
    began = time.perf_counter()
    _check(served.fetch(candidate, {"action": "accept"}).status == 303, candidate)
    report("  seconds to accept it", time.perf_counter() - began, "s")
    return results


def _time(served: Served, name: str, path: str) -> bool:
    waits = []
    for _ in range(_RUNS):
        began = time.perf_counter()
        answer = served.fetch(path)
        waits.append(time.perf_counter() - began)
        is_empty = 'class="empty"' in answer.text and path not in ("promotions", "usage")
        _check(answer.status == 200 and not is_empty, path)
    return report(name, 1000 * statistics.median(waits), "ms", at_most=LIMIT)


def _check(holds: bool, path: str) -> None:
    if not holds:
        raise SystemExit(f"The page /{path} failed, or has nothing to show")


def _add_session(workspace: Workspace, language: Language, name: str, events: int) -> str:
    """Returns the id of its last event."""
    thread, now, rows = open_thread(workspace.db, "claude-code", name), time.time(), []
    items = [(new_id(), "recollections", 50) for _ in range(5)]
    record_injection(thread, "start", language.prose(200), 250, items)
    for place, (kind, action, words) in zip(range(events), itertools.cycle(_TURN)):
        kind = "compaction" if place % _WINDOW == _WINDOW - 2 else kind
        tokens = 20_000 + 150 * (place % _WINDOW)
        rows.append((new_id(), thread.id, place, kind, action, now, tokens, language.prose(words)))
    workspace.db.executemany(
        "INSERT INTO events (id, key, thread, position, kind, action, at, tokens, text)"
        " VALUES (?1, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)",
        rows,
    )
    thread.update(updated=now, ended=now, position=events)
    return rows[-1][0]


def _add_memory(workspace: Workspace, language: Language) -> str:
    by, kind = map(language.random.choice, ((model.USER, model.AGENT), model.TYPES))
    memory = draft(workspace, language.prose(12), by, type=kind)
    memory.id = new_id()
    write(workspace, memory, "saved", by)
    add_occurrence(workspace, memory, memory)
    return memory.id


if __name__ == "__main__":
    raise SystemExit(not main())
