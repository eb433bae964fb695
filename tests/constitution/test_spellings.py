import random
import shlex

import pytest

from holdover.constitution.builtin_checks import BUILTINS
from holdover.constitution.compile import compile_check
from holdover.constitution.model import HARD_LAWS, Entry
from holdover.constitution.pending_call import PendingCall
from holdover.constitution.schema import Builtin
from holdover.constitution.violations import violation
from holdover.formats.regex import PatternRunner
from holdover.hosts.claude_code.tools import call_event
from holdover.hosts.gemini import tools as gemini
from holdover.hosts.loop import tools as loop
from holdover.hosts.opencode import tools as opencode
from holdover.text.shell import read_commands
from tests.constitution.spellings import DIFF, SPELLINGS
from tests.sandbox import Sandbox
from tests.text.test_shell import PREFIXES, QUOTINGS, WRAPPINGS

FILES = "pay.py web/client/a.ts web/server/a.ts dist/a.js pnpm-lock.yaml uv.lock"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    sandbox = Sandbox(tmp_path_factory.mktemp("spellings"))
    sandbox.make_repository(sandbox.project)
    sandbox.git("branch", "-M", "main")
    for name in FILES.split():
        sandbox.write(name, "a\n")
    sandbox.write(".gitignore", "dist/\n")
    sandbox.write("old/package.json", '{"packageManager": "npm@10.0.0"}')
    sandbox.write("client.diff", DIFF("web/client/a.ts").replace("⏎", "\n"))
    return str(sandbox.project)


def fails(check, call, root):
    law = Entry("x", HARD_LAWS, 0, [""], {"paths": [], "why": "", "check": compile_check(check)})
    call = call_event("Bash", {"command": call}, "") if isinstance(call, str) else call
    pending = PendingCall(call, root, root)
    cause = violation(law, pending, PatternRunner())
    assert not pending.gap
    return bool(cause)


@pytest.mark.parametrize(("check", "command", "is_violation"), SPELLINGS)
def test_a_command_is_judged_by_what_it_would_do(root, check, command, is_violation):
    assert fails(check, command, root) == is_violation


def test_quoting_or_wrapping_a_command_does_not_change_its_verdict(root):
    rng = random.Random(0)
    plain = [case for case in SPELLINGS if shlex.join(case[1].split()) == case[1]]
    plain = [case for case in plain if "=" not in case[1].split()[0]]
    for check, command, is_violation in plain * 3:
        prefix = rng.choice([prefix for prefix in PREFIXES if "sudo" not in prefix])
        script = prefix + " ".join(rng.choice(QUOTINGS)(word) for word in command.split())
        for wrap in rng.sample(WRAPPINGS, rng.randrange(4)):
            script = wrap(script)
        assert fails(check, script, root) == is_violation, script
        assert not fails(check, f"echo {shlex.quote(script)}", root), script


def test_no_command_makes_a_check_raise(root):
    rng = random.Random(0)
    words = [word for _, command, _ in SPELLINGS for word in command.split()] + ["''", "\0", "~x"]
    check = {"builtin": list(BUILTINS), "forbid_run": "a b", "forbid_text": "zz"}
    verdicts = set()
    for _, command, _ in SPELLINGS * 3:
        mixed = [rng.choice(words) if rng.random() < 0.3 else word for word in command.split(" ")]
        verdicts.add(fails(check, " ".join(mixed[: rng.randint(1, 9)]), root))
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    "call",
    [
        gemini.call_event("run_shell_command", {"command": "rm client/a.ts", "dir_path": "web"}),
        opencode.call_event("bash", {"command": "rm client/a.ts", "workdir": "web"}),
        loop.call_event(loop.Call("1", "bash", {"command": "rm client/a.ts", "cwd": "web"})),
    ],
)
def test_a_shell_tools_own_folder_is_followed(root, call):
    assert fails({"forbid_paths": "web/client/"}, call, root)


def test_the_schema_names_every_built_in():
    assert set(Builtin.__args__) == set(BUILTINS)


@pytest.mark.parametrize("command", ["pytest -q", "git status", "git diff 2>&1 | head -50"])
def test_an_ordinary_command_is_not_parsed(root, command):
    check = {
        "builtin": list(BUILTINS),
        "forbid_run": ["git add -A", "python setup.py", "npm install"],
        "forbid_paths": "dist/",
    }
    before = read_commands.cache_info()
    assert not fails(check, command, root)
    assert read_commands.cache_info() == before
