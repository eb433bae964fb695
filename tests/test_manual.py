"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

from holdover.store.settings import ignored_keys
from holdover.store.workspace import Workspace
from scripts import reference

ROOT = Path(__file__).parents[1]
PAGES = {p: p.read_text(encoding="utf-8") for p in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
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


@pytest.mark.parametrize("code", blocks("toml"))
def test_a_configuration_example_has_only_valid_keys(sandbox, code):
    assert tomllib.loads(code)
    sandbox.configure(code)
    assert ignored_keys(Workspace().config) == []


@pytest.mark.parametrize(
    "page", [p for p in sorted(PAGES) if commands_in(PAGES[p])], ids=lambda p: p.stem
)
def test_a_pages_commands_run_in_order(sandbox, page):
    shutil.copytree(ROOT / "examples", sandbox.data)
    (sandbox.home / ".claude").mkdir()
    sandbox.write("CLAUDE.md", "- Never force-push.\n")
    for words in commands_in(PAGES[page]):
        if words[:2] == ["constitution", "init"]:  # its two forms are alternatives
            shutil.rmtree(sandbox.project / ".holdover", ignore_errors=True)
        if words[0] not in NOT_RUN:
            sandbox.run(*(word.replace("~", str(sandbox.home)) for word in words))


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
