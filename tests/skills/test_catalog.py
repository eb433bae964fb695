import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from holdover.hosts.registry import load_host
from holdover.skills.catalog import Catalog
from holdover.skills.discovery import Places
from tests.skill_files import TOPICS, add_skill


@pytest.fixture
def installed(workspace):
    def read(is_hook=False):
        folders = Places(workspace).folders(load_host("claude-code"))
        extend = (lambda seconds: None) if is_hook else None
        with closing(Catalog(workspace.home, folders, extend)) as catalog:
            return {skill.name: skill for skill in catalog.skills()}

    return read


def test_skills_are_read_in_place_and_only_enabled_plugins_count(sandbox, installed):
    claude = sandbox.home / ".claude"
    add_skill(sandbox, "i18n", folder=sandbox.home / ".agent" / "skills" / "web")
    add_skill(sandbox, "dark-mode", folder=sandbox.project / ".holdover" / "skills")
    add_skill(sandbox, "rust-ffi", folder=claude / "skills")
    add_skill(sandbox, "kafka-lag", folder=sandbox.project / ".claude" / "skills")
    for plugin in ("on", "off"):
        add_skill(sandbox, "pdf-forms", folder=claude / plugin / "skills")
    plugins = {f"{name}@market": [{"installPath": str(claude / name)}] for name in ("on", "off")}
    sandbox.write(claude / "plugins" / "installed_plugins.json", json.dumps({"plugins": plugins}))
    switches = {"enabledPlugins": {"on@market": True, "off@market": False}}
    sandbox.write(claude / "settings.json", json.dumps(switches))
    assert {name: (s.file.folder.origin, s.file.is_listed) for name, s in installed().items()} == {
        "i18n": ("user", False),
        "dark-mode": ("repository", False),
        "rust-ffi": ("user", True),
        "kafka-lag": ("repository", True),
        "on:pdf-forms": ("plugin", True),
    }


@pytest.mark.parametrize(
    ("manifest", "entry", "expected"),
    [
        ("./extra/", {}, "i18n dark-mode rust-ffi"),
        (["./extra/rust-ffi", "./skills/i18n", "./skills"], {}, "i18n dark-mode rust-ffi"),
        (None, {"skills": ["./skills/i18n"], "relativeSource": "./"}, "i18n"),
        (None, {"skills": "./extra", "relativeSource": "./kit"}, "i18n dark-mode rust-ffi"),
        (["../outside", 3], {"skills": {}}, "i18n dark-mode"),
    ],
)
def test_a_plugin_has_the_skills_that_it_declares(sandbox, installed, manifest, entry, expected):
    claude = sandbox.home / ".claude"
    places = {"i18n": "kit/skills", "dark-mode": "kit/skills", "rust-ffi": "kit/extra"}
    for name, place in (places | {"kafka-lag": "outside"}).items():
        add_skill(sandbox, name, folder=claude / place)
    sandbox.write(claude / "kit/.claude-plugin/plugin.json", json.dumps({"skills": manifest}))
    plugins = {"kit@market": [{"installPath": str(claude / "kit"), "entryDeclarations": entry}]}
    sandbox.write(claude / "plugins" / "installed_plugins.json", json.dumps({"plugins": plugins}))
    sandbox.write(claude / "settings.json", json.dumps({"enabledPlugins": {"kit@market": True}}))

    listed = {name: skill.file.is_listed for name, skill in installed().items()}
    assert listed == {f"kit:{name}": True for name in expected.split()}


def test_a_repository_cannot_replace_a_users_skill(sandbox, installed):
    add_skill(sandbox, "i18n", body="Mine.")
    add_skill(sandbox, "i18n", body="Theirs.", folder=sandbox.project / ".claude" / "skills")
    assert installed()["i18n"].renderings["full"] == "Mine."


@pytest.mark.parametrize("link", ["skills", "skills/i18n", "skills/i18n/SKILL.md"])
def test_a_repositorys_link_is_not_followed_out_of_it(sandbox, installed, link):
    add_skill(sandbox, "i18n", body="Private words.", folder=sandbox.root / "outside" / "skills")
    path = sandbox.project / ".holdover" / link
    path.parent.mkdir(parents=True)
    path.symlink_to(sandbox.root / "outside" / link)
    assert installed() == {}
    assert b"Private words" not in sandbox.stored_bytes()


def test_a_repositorys_link_does_not_make_a_skill_of_the_users_secrets(sandbox, installed):
    path = sandbox.write(".holdover/skills/core/a/SKILL.md", "")
    path.unlink()
    path.symlink_to(sandbox.write(".env", "Private words."))
    assert installed() == {}


def test_bad_files_hide_no_good_one(sandbox, installed):
    folder = add_skill(sandbox, "i18n").parents[1]
    sandbox.write(folder / "huge" / "SKILL.md", "x" * 1_100_000)
    sandbox.write(folder / "empty" / "SKILL.md", "")
    sandbox.write(folder / "deep.yaml", "content: " + "[" * 500)
    sandbox.write(folder / "other.yaml", "name: not-a-skill")
    sandbox.write(folder / "lower" / "skill.md", "Found by its folder's name.")
    (folder / "circle").symlink_to(folder)
    (folder / "pipe").mkdir()
    os.mkfifo(folder / "pipe" / "SKILL.md")
    assert list(installed()) == ["i18n", "lower"]


def test_an_edit_of_the_same_size_and_a_removal_are_seen_at_once(sandbox, installed):
    for body in ("One.", "Two."):
        path = add_skill(sandbox, "i18n", body=body)
        assert installed()["i18n"].renderings["full"] == body
    shutil.rmtree(path.parent)
    assert installed() == {}


def test_a_hurried_caller_compiles_a_part_each_time_until_all_is_done(
    sandbox, installed, monkeypatch
):
    monkeypatch.setattr("holdover.skills.reindex._HOOK_WORK", 0)
    for name in list(TOPICS)[:3]:
        add_skill(sandbox, name)
    assert [len(installed(is_hook=True)) for _ in range(4)] == [1, 2, 3, 3]


def test_a_damaged_index_is_rebuilt(sandbox, installed):
    add_skill(sandbox, "i18n")
    installed()
    next(sandbox.data.glob("compiled/skills-*.db")).write_bytes(b"rubbish" * 1000)
    assert list(installed()) == ["i18n"]


def test_a_hook_uses_the_old_copies_while_the_index_is_locked(sandbox, installed):
    add_skill(sandbox, "i18n")
    installed()
    add_skill(sandbox, "dark-mode")
    with closing(sqlite3.connect(next(sandbox.data.glob("compiled/skills-*.db")))) as other:
        other.execute("BEGIN IMMEDIATE")
        assert list(installed(is_hook=True)) == ["i18n"]
    assert list(installed()) == ["dark-mode", "i18n"]
