import re

from holdover.lessons import store
from holdover.lessons.review import confirm

TABLES = ("Write tests as tables.", "table-driven everywhere")
MIGRATIONS = (
    "Never edit the first migration.",
    "leave the first migration alone",
    {"when": "the database", "triggers": ["migrations", "alembic upgrade"]},
)


def teach(past, learn):
    past(2).user("These are table-driven everywhere", "No, leave the first migration alone")
    learn(TABLES, MIGRATIONS)


def test_a_general_lesson_opens_a_session_a_subagent_and_a_restore_once(sandbox, past, learn):
    teach(past, learn)
    session = sandbox.session()
    start = session.start()
    assert "learned 2 new lessons" in start.notice
    child = session.subagent("Count the hens").hook("SubagentStart")
    assert TABLES[0] not in session.prompt("Add the basket's tests to the tables").context
    for text in (start.context, child.context, session.compact().context):
        assert re.search(r"- \[\w{7}\] \? Write tests as tables\.", text)
        assert MIGRATIONS[0] not in text
    assert "lesson" not in sandbox.session().start().notice


def test_a_narrow_lesson_comes_once_with_its_prompt_file_or_command(sandbox, past, learn):
    teach(past, learn)
    for ask in (
        lambda session: session.prompt("Add a migration for baskets"),
        lambda session: session.gate("Write", file_path=f"{sandbox.project}/migrations/2.py"),
        lambda session: session.gate("Bash", command="uv run alembic upgrade head"),
    ):
        session = sandbox.session()
        assert session.gate("Bash", command="alembic --version").context == ""
        assert f"{MIGRATIONS[0]} (Applies to: the database)" in ask(session).context
        assert MIGRATIONS[0] not in ask(session).context
    session.user("Add a migration for baskets")
    assert MIGRATIONS[0] in session.compact().context


def test_the_opening_has_a_limit_and_the_rest_come_by_subject(sandbox, workspace, past, learn):
    topics = [f"quokka{number} wombat{number}" for number in range(40)]
    for age, topic in enumerate(topics):
        past(age + 1).user(f"Mind the {topic} here")
    learn(*((f"Keep the {t} apart from all the other parts of the shop.", t) for t in topics))
    session = sandbox.session()
    given = session.start().context
    lines = re.findall(r"(?m)^- \[\w{7}\] \? Keep.*\n?", given)
    assert 2_200 < len("".join(lines).encode()) <= 2_500 and topics[0] in lines[0]
    assert topics[-1] not in given
    assert f"Keep the {topics[-1]}" in session.prompt(f"Rename the {topics[-1]}").context


def test_a_lesson_is_left_out_where_the_host_loads_it_or_it_is_switched_off(
    sandbox, workspace, past, learn
):
    teach(past, learn)
    confirm(workspace, next(m for m in store.live_lessons(workspace) if not m.context))
    assert f"✓ {TABLES[0]}" in sandbox.session().start().context
    rules = sandbox.write("CLAUDE.md", f"- {TABLES[0]}\n")
    assert TABLES[0] not in sandbox.session().start().context
    rules.unlink()
    sandbox.configure("inject.lessons = false")
    assert TABLES[0] not in sandbox.session().start().context
