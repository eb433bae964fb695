import json
import sys

import pytest

THEIRS = {"matcher": "", "hooks": [{"type": "command", "command": "notify-me"}]}
SETTINGS = {"model": "big", "hooks": {"Stop": [THEIRS], "Notification": [THEIRS]}}
INSTALL, UNINSTALL = ("install", "--host", "claude-code"), ("uninstall", "--host", "claude-code")


@pytest.fixture
def settings(sandbox):
    return sandbox.home / ".claude" / "settings.json"


def test_installing_twice_gives_one_copy_and_uninstalling_the_same_bytes(sandbox, settings):
    original = "\ufeff" + json.dumps(SETTINGS, indent="\t").replace("\n", "\r\n")
    sandbox.write(settings, original)
    output = sandbox.run(*INSTALL, "--allow-tools").stdout
    backup = output.partition("(backup: ")[2].partition(")")[0]
    assert (sandbox.home / backup).read_bytes() == original.encode()
    assert "already installed" in sandbox.run(*INSTALL).stdout
    stop = json.loads(settings.read_bytes())["hooks"]["Stop"]
    assert (len(stop), stop[0]) == (2, THEIRS)
    assert str(sandbox.data) in sandbox.run(*UNINSTALL).stdout
    assert settings.read_bytes() == original.encode()
    assert not (sandbox.home / ".claude.json").exists()


def test_uninstalling_keeps_what_the_user_added_since(sandbox, settings):
    sandbox.run(*INSTALL)
    edited = json.loads(settings.read_bytes()) | {"model": "big"}
    edited["hooks"]["Stop"][0]["hooks"] += THEIRS["hooks"]
    sandbox.write(settings, json.dumps(edited))
    sandbox.run(*UNINSTALL)
    expected = {"model": "big", "hooks": {"Stop": [{"hooks": THEIRS["hooks"]}]}}
    assert json.loads(settings.read_bytes()) == expected


def test_a_link_stays_a_link(sandbox, settings):
    target = sandbox.write(sandbox.home / "dotfiles" / "claude.json", "{}")
    target.chmod(0o644)
    settings.parent.mkdir()
    settings.symlink_to(target)
    sandbox.run(*INSTALL)
    assert settings.is_symlink()
    assert "holdover" in target.read_text(encoding="utf-8")
    assert target.stat().st_mode & 0o777 == 0o644


@pytest.mark.parametrize("text", ['{\n"model": ', "[]", '{"hooks": {"Stop": 3}}'])
def test_invalid_settings_are_left_alone(sandbox, settings, text):
    sandbox.write(settings, text)
    done = sandbox.run(*INSTALL, check=False)
    assert done.returncode == 1
    assert str(settings) in done.stderr
    assert done.stderr.count("\n") == 1
    assert settings.read_text(encoding="utf-8") == text
    assert not (sandbox.home / ".claude.json").exists()


def test_a_dry_run_shows_the_change_and_writes_nothing(sandbox, settings):
    assert "hook --host claude-code" in sandbox.run(*INSTALL, "--dry-run").stdout
    assert not settings.exists()
    assert not sandbox.data.exists()


def test_with_its_python_gone_each_session_is_told_once(sandbox):
    sandbox.run("install", "--host", "claude-code")
    script = sandbox.data / "bin" / "holdover"
    script.write_text(script.read_text("utf-8").replace("\npython=", "\npython=/gone"), "utf-8")
    for session in (sandbox.session(), sandbox.session()):
        session.command = sandbox.installed_hook()
        assert not session.end().notice
        assert "cannot start" in session.start().notice
        assert not session.prompt("Paint the shed").notice


def test_uninstall_names_what_it_leaves(sandbox):
    sandbox.write(sandbox.home / ".claude" / "settings.json", "{}")
    sandbox.write(".holdover/config.toml", "")
    sandbox.run("install", "--host", "claude-code")
    sandbox.run("remember", "Always sign commits")
    said = sandbox.run("uninstall", env={"HOLDOVER_DISABLE": "1"}).stdout
    for left in (sandbox.data / "settings-backups", sandbox.project / ".holdover", sys.prefix):
        assert str(left) in said
    assert "HOLDOVER_DISABLE" in said


def test_uninstall_names_nothing_that_is_not_there(sandbox):
    sandbox.run("install", "--host", "claude-code")
    as_launched = {"HOLDOVER_HOME": str(sandbox.home / ".holdover")}
    said = sandbox.run("uninstall", env=as_launched).stdout
    assert "These remain" in said and "HOLDOVER_HOME" not in said and "earlier settings" not in said
