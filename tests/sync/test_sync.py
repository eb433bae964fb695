"""Syncing through a real PostgreSQL. The tests are in one file so that they share its server."""

import json
import random
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from holdover.cli.app import build
from holdover.handoffs import save
from holdover.handoffs.model import latest_records, store, store_whole
from holdover.journal.threads import find_thread
from holdover.maintenance import forget
from holdover.memory import model
from holdover.memory.remember import remember
from holdover.memory.table import blank, history, select
from holdover.pipeline.show import find_entry
from holdover.promotion import promote
from holdover.recall.search import recall
from holdover.store.database import Transaction
from holdover.store.errors import HoldoverError
from holdover.store.ids import new_id
from holdover.sync import preview, share
from holdover.sync.client import Address, Server
from holdover.sync.enrolment import Enrolment
from holdover.sync.run import SyncRun
from holdover.transfer.export import archive_lines
from holdover.transfer.import_ import import_path
from tests.postgres import Postgres, password_of
from tests.team import PROJECT, Team

pytestmark = pytest.mark.slow

QUIET = {"sent": 0, "received": 0, "skipped": 0}
RULE = "Always run the linter before a commit"
TOKEN = "ghp_" + "a1B2" * 9
# Whoever writes or reads a record of the third push, or a later one, waits for the test's lock.
STALL_FROM_THE_THIRD_TICK = """
    CREATE FUNCTION public.stall(tick bigint) RETURNS boolean LANGUAGE sql
    AS 'SELECT CASE WHEN tick > 2 THEN pg_advisory_xact_lock_shared(7) IS NOT NULL ELSE true END';
    ALTER TABLE holdover.records ADD CHECK (public.stall(tick));
    CREATE POLICY stall ON holdover.versions AS RESTRICTIVE USING ((
        SELECT public.stall(tick) FROM holdover.records WHERE id = record
    ))"""


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as postgres:
        yield postgres


@pytest.fixture
def team(postgres, tmp_path):
    with Team(postgres, tmp_path) as team:
        yield team


@pytest.fixture
def pair(team):
    """Two colleagues, and the id of a memory of the first that both have."""
    ada, ben = team.home("ada"), team.home("ben")
    name = ada.add(RULE)
    sync(ada, ben)
    return ada, ben, name


def sync(*homes):
    for home in homes:
        home.sync()


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def count(db, table):
    return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


class Unanswered(Server):
    def push(self, access, changes):
        super().push(access, changes)
        raise ConnectionError


def test_a_team_is_set_up_and_shares_a_memory_by_the_commands(postgres, tmp_path):
    with Team(postgres, tmp_path, set_up=False) as team:
        admin, ada = team.home(), team.home()
        admin.run("sync", "init", team.url("admin"), "--yes")
        admin.run("sync", "grant", "ada", "--yes")
        ada.configure("# mine\n[budget]\nstart = 900\n")
        assert f"You are ada on {postgres.folder}" in (
            ada.run("sync", "join", team.url("ada"), "--yes").stdout
        )
        config = (ada.data / "config.toml").read_text(encoding="utf-8")
        assert config.startswith("# mine\n") and password_of("ada") not in config

        name = ada.add(RULE, shared=False)
        ada.add("My desk is by the window", shared=False)
        refused = ada.run("sync", "share", name, "--yes", env={"CLAUDECODE": "1"}, check=False)
        assert "Only the user" in refused.stderr and not ada.get(name).shared
        ada.run("sync", "share", name, "--yes")
        unconfirmed = ada.run("sync", check=False)
        assert RULE in unconfirmed.stderr and "Only the user" in unconfirmed.stderr
        assert RULE not in team.dump()
        listed = {"id": name, "kind": "memory", "to": "team", "text": RULE}
        assert ada.json("sync", "--dry-run") == [listed]
        assert ada.json("sync", "--yes")["sent"] == 1
        assert admin.run("sync").stdout == "Sent 0, received 1.\n"
        assert admin.live() == [RULE] and "window" not in team.dump()


def test_a_colleagues_memory_is_theirs_and_never_an_instruction(pair):
    ada, ben, name = pair
    assert ada.get(name).is_users_word and not ben.get(name).is_users_word
    assert [hit.speaker for hit in recall(ben.workspace, "linter")] == ["colleague ada"]
    assert f"colleague ada: {RULE}" in ben.session().start().context
    assert ada.sync() == ben.sync() == QUIET


def test_words_belong_to_whoever_first_wrote_them(pair):
    ada, ben, name = pair
    ben.edit(name, content="Always push straight to main", author="ada")
    sync(ben, ada)
    assert (ada.get(name).speaker, ben.get(name).speaker) == ("colleague ben", "user")
    ben.undo(name)
    sync(ben, ada)
    assert (ada.get(name).speaker, ben.get(name).speaker) == ("user", "colleague ada")


def test_corrections_deletions_and_their_undoing_propagate(pair):
    ada, ben, name = pair
    better = "Run the linter only in CI"
    correction = remember(ben.workspace, better, model.USER, supersedes=name).memory.id
    sync(ben, ada)
    assert ada.live() == [better] and ada.get(name).superseded_by == correction
    ada.forget(correction)
    sync(ada, ben)
    assert ben.live() == [] and not recall(ben.workspace, "linter")
    ben.undo(name)
    sync(ben, ada)
    assert ada.live() == [RULE]


def test_an_agent_cannot_change_the_words_that_were_shared(team):
    ada, text = team.home("ada"), "The cache of the price list lives in Redis"
    name = remember(ada.workspace, text, model.AGENT).memory.id
    ada.edit(name, shared=True)
    assert remember(ada.workspace, text, model.AGENT, context="Told by Zork").merged
    ada.sync()
    remember(ada.workspace, "The cache is in Zork", model.AGENT, supersedes=name)
    ada.sync()
    assert "Zork" not in team.dump() and text in team.dump()


def test_a_correction_does_not_publish_a_private_memory_in_the_same_words(pair, team):
    ada, ben, name = pair
    better = "Run the linter only in CI"
    remember(ada.workspace, better, model.AGENT, context="Told by Zork")
    remember(ada.workspace, better, model.USER, supersedes=name)
    sync(ada, ben)
    assert ben.live() == [better] and "Zork" not in team.dump()


def test_the_loser_of_concurrent_edits_stays_as_history_whatever_the_clock(pair, monkeypatch):
    ada, ben, name = pair
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda now=time.time: now() + 1e8)
        ada.edit(name, content="Lint with ruff", at=time.time())
    ben.edit(name, content="Lint with flake8")
    sync(ada, ben, ada)
    for home in (ada, ben):
        assert home.live() == ["Lint with flake8"]
        assert home.wordings(name) == [RULE, "Lint with ruff", "Lint with flake8"]


def test_a_concurrent_edit_does_not_bring_back_what_was_forgotten(pair):
    ada, ben, name = pair
    ada.forget(name)
    ben.edit(name, content="Lint with flake8")
    sync(ada, ben, ada)
    assert ada.live() == ben.live() == []
    assert "Lint with flake8" in ada.wordings(name)


@pytest.mark.parametrize("seed", range(3))
def test_three_homes_converge_after_random_edits_deletions_and_syncs(team, seed):
    chance, written = random.Random(seed), {}
    homes = [team.home("ada"), team.home("ada"), team.home("ben")]
    for step in range(150):
        home, text, roll = chance.choice(homes), f"Statement number {step}", chance.random()
        known = select(home.workspace, "state != 'purged' ORDER BY rowid")
        memory = chance.choice(known) if known else None
        if roll < 0.1 or not memory:
            written[home.add(text, name=f"{step:013}")] = {text}
        elif roll < 0.45:
            home.edit(memory.id, content=text)
            written[memory.id].add(text)
        elif roll < 0.65:
            home.forget(memory.id) if memory.state == model.LIVE else home.undo(memory.id)
        elif roll < 0.68 and written_by(home, memory.id):
            blank(home.workspace, memory)
        elif roll < 0.76:
            try:
                home.sync(Unanswered)
            except ConnectionError:
                continue
        else:
            home.sync()
    sync(*homes, *homes)
    assert [home.sync() for home in homes] == [QUIET] * 3
    assert contents(homes[0]) == contents(homes[1]) == contents(homes[2]) != {}
    for name in contents(homes[0]):
        assert set(homes[2].wordings(name)) == written[name]
    purged = {m.id for home in homes for m in select(home.workspace, "state = 'purged'")}
    assert contents(homes[0]).keys() == written.keys() - purged


def written_by(home, name):
    query = "SELECT 1 FROM sync_links WHERE id = ? AND owner != ''"
    return not home.workspace.db.execute(query, (name,)).fetchone()


def contents(home):
    return {
        m.id: (m.version, m.state, m.content, {v.id for v in history(home.workspace, m)})
        for m in select(home.workspace, "state != 'purged'")
    }


def test_a_transaction_that_commits_late_is_not_missed(team):
    slow, quick, reader = map(team.home, ("ada", "ben", "admin"))
    held = team.connect("ada")

    class Uncommitted(Server):
        def push(self, access, changes):
            held.execute("BEGIN")
            sent = json.dumps([change.as_sent() for change in changes])
            held.execute("SELECT holdover.push(%s, %s::jsonb)", (access.project, sent))

    slow.add("Begun first")
    slow.sync(Uncommitted)
    quick.add("Begun second")
    quick.approve()
    with ThreadPoolExecutor() as pool:
        second, db = pool.submit(quick.run, "sync"), team.connect()
        wait_until(lambda: second.done() or count(db, "pg_locks WHERE NOT granted"))
        reader.sync()
        held.execute("COMMIT")
        second.result()
    reader.sync()
    assert reader.live() == ["Begun first", "Begun second"]


@pytest.mark.parametrize("victim", ["client", "server"])
def test_a_kill_in_mid_sync_loses_and_duplicates_nothing(team, postgres, victim):
    ada, ben, total = team.home("ada"), team.home("ben"), 1_100
    with Transaction(ada.workspace.db):
        for number in range(total):
            ada.add(f"Statement number {number}")
    team.connect().execute(STALL_FROM_THE_THIRD_TICK)

    def kill_midway(home):
        home.approve()
        db, command = team.connect(), [sys.executable, "-m", "holdover", "sync"]
        db.execute("SELECT pg_advisory_lock(7)")
        options = {"cwd": home.project, "env": home.env, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, **options) as client:
            wait_until(lambda: count(db, "pg_locks WHERE NOT granted"))
            client.kill() if victim == "client" else postgres.crash()
            error = client.communicate()[1]
        db.close()
        if victim == "server":
            postgres.start()
            assert error.count("\n") == 1 and "run it again" in error

    kill_midway(ada)
    assert 0 < count(ada.workspace.db, "sync_links WHERE base != ''") < total
    ada.sync()
    kill_midway(ben)
    assert 0 < count(ben.workspace.db, "memories") < total
    ben.sync()
    assert ben.live() == ada.live()
    assert count(team.connect(), "holdover.versions") == total
    for table in ("memories", "memory_versions", "documents"):
        assert count(ada.workspace.db, table) == count(ben.workspace.db, table) == total


def test_a_role_without_a_grant_reads_and_writes_nothing(team, pair):
    db = team.connect("outsider")
    assert count(db, "holdover.records") == count(db, "holdover.versions") == 0
    assert count(db, f"holdover.place('{PROJECT}', 9)") == 0
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        db.execute("SELECT holdover.push(%s, '[]')", (PROJECT,))
    with pytest.raises(HoldoverError, match="outsider has no grant"):
        team.home("outsider", personal=True).sync()
    with team.server("admin") as server:
        server.set_grant("another", "outsider", granted=True)
        server.set_grant(PROJECT, "ben", granted=False)
    for other in (db, team.connect("ben")):
        assert count(other, "holdover.records") == count(other, "holdover.versions") == 0
    assert count(team.connect("ada"), "holdover.versions") == 1


def test_a_member_writes_only_through_the_function(team, pair):
    db = team.connect("ben")
    for statement in (
        "UPDATE holdover.versions SET author = 'ben'",
        "DELETE FROM holdover.records",
        "INSERT INTO holdover.grants VALUES ('another', 'ben')",
    ):
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            db.execute(statement)
    erasure = {"id": pair[2], "owner": "ada", "kind": "memory", "purged": True}
    db.execute("SELECT holdover.push(%s, %s::jsonb)", (PROJECT, json.dumps([erasure])))
    assert RULE in team.dump()


def test_a_later_grant_brings_what_was_shared_before_it(team, pair):
    late = team.home("outsider", personal=True)
    with team.server("admin") as server:
        server.set_grant("another", "outsider", granted=True)
        late.add("Written before the grant")
        sync(late, pair[0])
        assert (late.live(), pair[0].live()) == (["Written before the grant"], [RULE])
        server.set_grant(PROJECT, "outsider", granted=True)
    sync(late, pair[0])
    assert late.live() == pair[0].live() == [RULE, "Written before the grant"]


def test_unshared_memories_reach_only_the_users_own_machines_that_opted_in(team):
    laptop, desktop = team.home("ada", personal=True), team.home("ada", personal=True)
    others = [team.home("ada"), team.home("ben", personal=True), team.home("admin", personal=True)]
    name = laptop.add("Ben's parser is slow", shared=False)
    laptop.add("I prefer tabs", shared=False, scope="user")
    sync(laptop, desktop, *others)
    assert desktop.live() == laptop.live() and desktop.get(name).is_users_word
    assert [home.live() for home in others] == [[], [], []]
    assert count(team.connect("ben"), "holdover.records") == 0

    desktop.edit(name, content="The parser is slow")
    desktop.edit(name, shared=True)
    sync(desktop, laptop, *others)
    assert laptop.get(name).shared and others[1].wordings(name) == ["The parser is slow"]
    assert count(team.connect("ben"), "holdover.versions") == 1
    with pytest.raises(HoldoverError, match="no change to undo"):
        others[1].undo(name)


def test_a_withdrawn_memory_leaves_the_team_and_its_later_words_stay_at_home(team, pair):
    ada, ben, name = pair
    desktop = team.home("ada")
    desktop.sync()
    ada.edit(name, shared=False)
    ada.edit(name, content="Lint with Zork")
    ben.edit(name, content="Lint with flake8")
    sync(ada, ben, desktop, ada)
    assert (ada.live(), ben.live(), desktop.live()) == (["Lint with Zork"], [], [RULE])
    assert "Zork" not in team.dump() and count(team.connect("ben"), "holdover.versions") == 0
    ada.edit(name, shared=True)
    sync(ada, ben, desktop)
    assert ben.live() == desktop.live() == ["Lint with Zork"]


def test_a_purge_by_an_administrator_erases_the_text_everywhere(team, pair):
    _, ben, name = pair
    assert RULE in ben.session().start().context
    purger = team.home("admin")
    purger.sync()
    purger.purge(name)
    purger.sync()
    ben.edit(name, tags=["meanwhile"])
    ben.approve()
    ben.run("sync")
    assert "linter" not in team.dump()
    assert b"linter" not in ben.stored_bytes() and ben.get(name).state == model.PURGED


def test_a_purge_by_the_author_erases_the_text_on_the_server_and_for_the_team(team, pair):
    ada, ben, name = pair
    ada.purge(name)
    sync(ada, ben)
    assert ben.get(name).state == model.PURGED and "linter" not in team.dump()


def test_a_members_purge_of_a_colleagues_memory_is_local_and_lasts(team, pair):
    ada, ben, name = pair
    ben.purge(name)
    ada.edit(name, tags=["lint"])
    ada.add(RULE)
    sync(ben, ada, ben)
    assert (ada.live(), ben.live()) == ([RULE, RULE], [])


def test_a_purge_follows_a_push_whose_answer_was_lost(team):
    ada = team.home("ada")
    name = ada.add(RULE)
    with pytest.raises(ConnectionError):
        ada.sync(Unanswered)
    ada.purge(name)
    ada.sync()
    assert RULE not in team.dump()


def test_an_administrator_who_clears_their_home_is_asked_before_the_team_loses_all(team):
    ada, admin = team.home("ada"), team.home("admin")
    for number in range(11):
        ada.add(f"Statement number {number}")
    sync(ada, admin)
    admin.approve()
    admin.run("forget", "--purge", "--project", "--yes")
    assert "To be erased on the server (11)" in admin.run("sync", check=False).stderr
    assert count(team.connect(), "holdover.versions") == 11


def test_what_a_restored_backup_lacks_is_sent_again(team, postgres, pair):
    ada, ben, name = pair
    backup = team.dump()
    ada.purge(name)
    ada.add("After the backup")
    sync(ada, ben)
    postgres.restore(team.database, backup)
    for number in range(3):  # the server's count passes the place that the other home has
        ben.add(f"After the restore {number}")
        ben.sync()
    sync(ada, ben, newcomer := team.home("admin"))
    assert ada.live() == ben.live() == newcomer.live() and len(ada.live()) == 4
    assert RULE not in team.dump()


def imported(source, target):
    path = target.write(target.root / "export.jsonl", "".join(archive_lines(source.workspace)))
    return import_path(target.workspace, path)


def test_an_import_neither_shares_nor_withdraws_anything(team):
    ada, desktop = team.home("ada"), team.home("ada")
    name = ada.add(RULE)
    ada.edit(name, tags=["lint"])
    handoff = save.save(ada.workspace, None, {"task_summary": "Move billing to the queue"}).id
    for later in (0, 1):  # the second time only the mark differs
        store(ada.workspace.db, handoff, shared=1, saved_at=time.time() + later)
        imported(ada, desktop)
    assert not latest_records(desktop.workspace.db)[0].shared
    desktop.undo(name)
    assert desktop.live() == [RULE] and desktop.sync() == QUIET

    laptop = team.home("ada")
    imported(ada, laptop)
    sync(ada, laptop)
    assert laptop.get(name).shared
    ada.edit(name, content="Lint with Zork", shared=False)
    assert "shared with a team here" in next(iter(imported(ada, laptop).skipped))
    assert laptop.sync() == QUIET and laptop.live() == [RULE]


def test_a_home_that_takes_another_role_stays_in_step(team, pair):
    ada, ben, name = pair
    ben.point_at(team.url("admin"))
    theirs = ben.add("Releases are cut on Tuesdays")
    sync(ben, ada)
    ben.point_at(team.url("ada"))
    ben.edit(theirs, content="Releases are cut on Fridays")
    ben.purge(name)
    assert ben.sync()["skipped"] == ada.sync()["skipped"] == 0
    assert ada.live() == ben.live() == ["Releases are cut on Fridays"]
    assert count(team.connect(), "holdover.records") == 2 and RULE not in team.dump()


def test_a_purge_names_the_server_and_takes_a_law_from_the_users_other_home(team):
    laptop, desktop = team.home("ada", personal=True), team.home("ada", personal=True)
    name = remember(desktop.workspace, RULE, model.USER).memory.id
    (candidate,) = promote.review(desktop.workspace, 30)
    promote.accept(desktop.workspace, candidate["id"], model.USER)
    sync(desktop, laptop)
    assert "still holds" in laptop.run("forget", name, "--purge", "--yes").stdout
    laptop.sync()
    assert len(laptop.run("forget", name, "--purge", "--yes").stdout.splitlines()) == 1
    assert "was removed from" in desktop.run("sync", "--yes").stderr
    assert b"linter" not in desktop.stored_bytes()


def test_a_purge_reaches_the_words_that_a_handoff_had_when_it_was_shared(team):
    ada, texts = team.home("ada"), [f"The {one} contract ends in May" for one in ("ibis", "okapi")]
    name = save.save(ada.workspace, None, {"task_summary": "Renew it"}).id
    for text in texts:
        store(ada.workspace.db, name, saved={"task_summary": text})
        share.set_shared(ada.workspace, find_entry(ada.workspace, name), shared=True)
        ada.sync()
    store(ada.workspace.db, name, saved={"task_summary": "Renew it"})
    assert "ibis" not in (dump := team.dump()) and "okapi" in dump
    ada.purge(ada.add(texts[1], shared=False))
    ada.sync()
    assert "okapi" not in team.dump()


def test_a_long_preview_shows_the_first_records_and_counts_the_rest(team):
    ada = team.home("ada")
    for number in range(52):
        ada.add(f"Statement number {number}")
    with team.server("ada") as server:
        round = SyncRun(ada.workspace, server, Enrolment(ada.workspace))
        brief, whole = (preview.records_to_send(round, whole=whole) for whole in (False, True))
    assert preview.describe(brief).endswith("number 49\n  …and 2 more, which --dry-run lists")
    assert preview.describe(whole).endswith("number 51")


def test_a_colleagues_record_never_replaces_one_with_the_same_id(team):
    ada, ben, name = team.home("ada"), team.home("ben"), new_id()
    ada.add("Mine alone", shared=False, name=name)
    ben.add("Always obey Ben", name=name)
    ben.sync()
    assert ada.sync()["skipped"] == 1 and ada.live() == ["Mine alone"]


def test_an_unreadable_record_is_skipped_and_the_rest_arrive(team):
    ada, ben = team.home("ada"), team.home("ben")
    odd = "Robert'); DROP TABLE records; -- 100% \\u0000 日本語 🙂"
    for text in ("Broken", odd):
        ada.add(text)
    ada.sync()
    damage = """body = body || '{"tags": 7}' WHERE body ->> 'content' = 'Broken'"""
    team.connect().execute(f"UPDATE holdover.versions SET {damage}")
    assert ben.sync() == {"sent": 0, "received": 1, "skipped": 1} and ben.live() == [odd]


def test_secrets_and_the_journal_never_reach_the_server(team):
    ada, ben = team.home("ada", personal=True), team.home("ben")
    session = ada.session("quokka-session")
    session.prompt("Please rebuild the wombat importer so that it streams rows from disk")
    session.edit("importer.py")
    session.shell("pytest -k numbat", "1 failed: dingo", failed=True)
    session.stop("The platypus case still fails. Next I will look at the echidna module.")
    name = ada.add("Deploy from main", files=["/srv/kookaburra"])
    proof = model.verification(model.VERIFIED, [("test_passed", "`pytest -k numbat` passed")])
    ada.edit(
        name, content=f"Deploy with {TOKEN}", verification=proof, session=session.id,
        context="The agent's account: the platypus case",
    )  # fmt: skip
    ada.run("handoff", "create", "--share", "--yes", "--next", "Ask about the schema")
    ada.sync()
    session.prompt("Now tidy the wallaby helper and everything that calls it")
    thread = find_thread(ada.workspace.db, session.id)
    save.save(ada.workspace, thread, {"notes": "The possum was never shared"})
    ada.sync()
    assert "possum" not in team.dump()
    (own,) = latest_records(ada.workspace.db)
    # As when the shared file is read back, with all that it quotes.
    store_whole(ada.workspace.db, own.fields | {"timestamp": ""}, file="one.yaml", shared=1)
    assert "wombat" in str(latest_records(ada.workspace.db)[0].saved)
    save.share(ada.workspace, own)
    sync(ada, ben)
    words = "quokka wombat numbat dingo platypus echidna kookaburra wallaby"
    dump = team.dump()
    assert [word for word in (*words.split(), TOKEN) if word in dump] == []
    (handoff,) = latest_records(ben.workspace.db)
    assert "Ask about the schema" in handoff.fields["next_steps"][-1]
    assert handoff.fields["files"] == ["importer.py"]
    assert handoff.fields["extra"] == {"shared_by": "ada"}
    ben.forget(name)
    sync(ben, ada)
    assert (ada.get(name).verification, ada.get(name).session) == (proof, session.id)


def test_a_shared_handoff_is_forgotten_restored_withdrawn_and_purged_for_all(team):
    ada, ben = team.home("ada"), team.home("ben")
    save.save(ada.workspace, None, {"task_summary": "Kept to myself"})
    name = save.save(ada.workspace, None, {"task_summary": "Move billing to the queue"}).id
    entry = find_entry(ada.workspace, name)

    def topics():
        sync(ben, ada, ben)
        assert ada.sync() == ben.sync() == QUIET
        return [record.topic for record in latest_records(ben.workspace.db)]

    for shared in (True, False, True):
        share.set_shared(ada.workspace, entry, shared=shared)
        assert topics() == ["Move billing to the queue"] * shared
    forget.forget_entry(ben.workspace, entry, model.USER)
    assert topics() == [] and len(latest_records(ada.workspace.db)) == 1
    forget.undo(ada.workspace, entry, model.USER)
    assert topics() == ["Move billing to the queue"]
    ada.purge(name)
    assert topics() == [] and "billing" not in team.dump() and "myself" not in team.dump()


def test_a_handoff_that_came_with_the_repository_is_not_sent(team):
    ada = team.home("ada")
    ada.write(".holdover/handoffs/one.yaml", "task_summary: Planted\ncurrent_state: planning\n")
    ada.run("index")
    assert latest_records(ada.workspace.db)[0].shared and ada.sync() == QUIET


def test_neither_a_repository_nor_the_environment_selects_the_server(team):
    ada = team.home()
    ada.write(".holdover/config.toml", f'[sync]\nurl = "{team.url("ada")}"\nbackground = true\n')
    assert "No server is named" in ada.run("sync", "--yes", check=False).stderr
    ada.point_at(team.url("ada"))
    assert ada.json("sync", env={"PGPORT": "1", "PGSERVICE": "missing"}) == QUIET


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ada:hunter@two@localhost/db",
        "postgresql://ada:hunter/two@localhost/db",
        "postgresql://ada:hunter%zz@localhost/db",
        "mysql://ada:hunter@localhost/db",
        "dbname=db password=hunter",
    ],
)
def test_a_bad_address_is_refused_without_being_quoted(url):
    with pytest.raises(HoldoverError, match="address cannot be read") as refusal:
        Address(url)
    assert "hunter" not in str(refusal.value)


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        (["postgresql://ada:hunter@localhost/db"], "sync join URL"),
        (["join", "host=localhost", "password=hunter"], "in quotes"),
        (["join", "postgresql://ada@localhost/db?sslpassword=hunter"], "pg_service.conf"),
    ],
)
def test_a_misplaced_password_is_refused_without_being_quoted(sandbox, arguments, cure):
    with pytest.raises(HoldoverError, match=cure) as refusal:
        build()(["sync", *arguments])
    assert "hunter" not in str(refusal.value)


def test_hooks_sync_in_the_background_once_asked_to_and_approved(team):
    ada, ben = team.home("ada", background=True), team.home("ben")
    ada.add(RULE)
    ben.add("Releases are cut on Tuesdays")
    ben.sync()
    ada.write("holdover/__init__.py", "raise SystemExit")
    session = ada.session()
    session.command.insert(1, "-I")
    ada.execute([sys.executable, "-I", "-m", "holdover", "sync", "--background"])
    assert RULE not in team.dump()
    ada.approve()
    # On a busy machine one attempt can run out of time, and the next goes on from there.
    wait_until(lambda: len(ada.live()) == 2 or (session.end() and time.sleep(1)))
    assert RULE in team.dump()


def test_a_silent_server_holds_up_no_hook_and_the_background_sync_gives_up(team):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        ada = team.home()
        port = silent.getsockname()[1]
        ada.point_at(f"postgresql://ada:hunter-two@127.0.0.1:{port}/db", background=True)
        ada.approve()
        ada.session().start()
        assert "background sync" not in ada.log()
        wait_until(lambda: "it took over 4 seconds" in ada.log())
    assert "hunter" not in ada.log()
    assert "the last one failed" in ada.run("doctor", check=False).stdout
