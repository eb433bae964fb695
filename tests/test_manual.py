"""The manual's examples run, and its links lead somewhere."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from holdover.demo import play_demo
from holdover.store.settings import ignored_keys
from holdover.store.workspace import Workspace
from scripts import reference

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
PAGES = {p: p.read_text(encoding="utf-8") for p in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
TUTORIAL = ROOT / "docs" / "tutorial.md"
# These need the network, a server, another tool's data or an id from an earlier result. Their
# own tests run them; here only their flags are checked.
NOT_RUN = ("sync", "model", "ui", "import", "show", "doctor")


def blocks(*languages):
    return [
        pytest.param(code, id=f"{page.stem}-{number}")
        for page, text in sorted(PAGES.items())
        for number, (language, code) in enumerate(re.findall(r"(?ms)^```(\w*)\n(.*?)^```", text))
        if language in languages
    ]


def commands_in(text):
    lines = re.findall(r"(?m)^(?:\$ )?holdover ([^|\n]*)", text)
    return [shlex.split(line, comments=True) for line in lines]


@pytest.mark.parametrize("code", blocks("python"))
def test_a_python_example_runs(sandbox, code):
    exec(code, {})


@pytest.mark.parametrize("code", blocks("yaml"))
def test_a_yaml_example_is_usable(sandbox, code):
    sandbox.run("check", sandbox.write("example.yaml", code))


@pytest.mark.parametrize("code", blocks("json"))
def test_a_json_example_parses_and_skill_rules_are_usable(sandbox, code):
    if "skills" in json.loads(code):
        sandbox.run("check", sandbox.write("skill-rules.json", code))


@pytest.mark.parametrize("code", blocks("toml"))
def test_a_configuration_example_has_only_valid_keys(sandbox, code):
    assert tomllib.loads(code)
    sandbox.configure(code)
    assert ignored_keys(Workspace().config) == []


@pytest.mark.parametrize(
    "page",
    [p for p in sorted(PAGES) if commands_in(PAGES[p]) and p != TUTORIAL],
    ids=lambda p: p.stem,
)
def test_a_pages_commands_run_in_order(sandbox, page):
    shutil.copytree(ROOT / "examples", sandbox.data)
    (sandbox.home / ".claude").mkdir()
    sandbox.write("CLAUDE.md", "- Never force-push.\n")
    for words in commands_in(PAGES[page]):
        if words[0] not in NOT_RUN:
            sandbox.run(*(word.replace("~", str(sandbox.home)) for word in words))


def without_ids_and_dates(text):
    return re.sub(r"\[\w{7}\]|\d{4}-\d\d-\d\d", "*", text).splitlines()


def assert_shown_in_order(shown, printed):
    remaining = iter(without_ids_and_dates(printed))
    assert [line for line in without_ids_and_dates("\n".join(shown)) if line not in remaining] == []


def test_the_tutorial_runs_in_a_shell_and_prints_what_it_shows(sandbox):
    (sandbox.home / ".claude").mkdir()
    script, shown = [], []
    for language, code in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", PAGES[TUTORIAL]):
        for line in code.splitlines():
            if language == "sh":  # without the terminal, so that `install` asks nothing
                script.append(f"{line} </dev/null >/dev/null")
            elif line.startswith("$ "):
                script.append(line[2:])
            elif line != "...":
                shown.append(line)
    keyboard, terminal = os.openpty()
    with open(keyboard), open(terminal):
        done = subprocess.run(
            ["sh", "-ec", "\n".join(script)], stdin=terminal, cwd=sandbox.project, env=sandbox.env,
            capture_output=True, encoding="utf-8", timeout=120, check=False,
        )  # fmt: skip
    assert done.returncode == 0, done.stderr
    assert_shown_in_order(shown, done.stdout)


def test_the_readme_quotes_what_the_demo_gives_the_agent(sandbox):
    output = play_demo(sandbox.home)
    restored, opening = re.findall(r"(?ms)^```text\n(.*?)^```", PAGES[ROOT / "README.md"])
    assert_shown_in_order(restored.splitlines(), output.restored)
    assert_shown_in_order(opening.splitlines(), output.opening)
    assert "after the upgrade? Did:" in output.restored


def test_the_files_that_the_architecture_names_exist():
    source = ROOT / "src" / "holdover"
    text = PAGES[ROOT / "docs" / "architecture.md"].partition("`tests/` mirrors")[2]
    names = re.findall(r"`([\w/]+(?:\.py|/))`", text)
    assert [name for name in names if not any(source.rglob(name.rstrip("/")))] == []
    packages = [path.parent.name for path in source.glob("*/__init__.py")]
    assert [package for package in packages if f"`{package}/" not in text] == []


def test_every_command_and_flag_that_is_mentioned_exists():
    flags = {
        name: {flag for parameter in command.params for flag in parameter.opts}
        for name, command in reference.commands()
    }
    for page, text in PAGES.items():
        for mention in re.findall(r"(?m)(?:`|^|^\$ )(holdover [a-z][^`|#\n]*)", text):
            known = [name for name in flags if name.split()[1] == mention.split()[1].strip(",.")]
            assert known, (page.name, mention)
            allowed = set().union(*(flags[name] for name in known))
            assert set(re.findall(r"--[a-z-]+", mention)) <= allowed, (page.name, mention)


def test_every_link_leads_to_a_file_and_a_heading():
    for page, text in PAGES.items():
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            path = (page.parent / target).resolve() if target else page
            assert path.exists(), (page.name, target)
            headings = re.findall(r"(?m)^#+ (.*)", PAGES.get(path, ""))
            slugs = [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]
            assert not anchor or anchor in slugs, (page.name, target, anchor)
