import json

import pytest

from holdover.constitution.compile import compile_constitution
from holdover.constitution.model import Entry
from holdover.constitution.pending_call import PendingCall
from holdover.constitution.violations import violation
from holdover.formats.globs import targets
from holdover.formats.regex import PatternRunner
from holdover.hosts.claude_code.tools import call_event


@pytest.fixture
def breaks(tmp_path):
    def judge(check, tool, *, applies_to=(), root=tmp_path, **arguments):
        law = {"id": "x", "rule": "x", "strength": "hard", "applies_to": applies_to, "check": check}
        data, faults = compile_constitution(json.dumps({"laws": [law]}), "c")
        assert faults == []
        attempt = PendingCall(call_event(tool, arguments, ""), str(root), str(root))
        return bool(violation(Entry(**data["entries"][0]), attempt, PatternRunner()))

    return judge


@pytest.mark.parametrize(
    ("forbidden", "bad", "good"),
    [
        ("npm install", "cd web && NPM  \\\n install", "pnpm install"),
        ("Co-Authored-By", r"git commit -m $'x\nco-authored-by: y'", "git commit -m x"),
        ("--no-verify", "git commit --no-verify", "git commit --no-verifying"),
        ("删除", "echo 请删除它", "echo 保留"),
        ({"regex": r"branch\s+-D"}, "git branch \\\n -D x", "git branch -d x"),
        ({"regex": r"^(?=.*push)(?!.*origin)"}, "git push fork", "git push origin"),
    ],
)
def test_forbidden_text_in_a_command(breaks, forbidden, bad, good):
    assert breaks({"forbid_command": forbidden}, "Bash", command=bad)
    assert not breaks({"forbid_command": forbidden}, "Bash", command=good)


@pytest.mark.parametrize(
    ("check", "bad", "good"),
    [
        ({"only_paths": "src/"}, "docs/a.md", "src/deep/a.py"),
        ({"only_paths": "src/"}, "src/../a.py", "docs/../src/a.py"),
        ({"only_paths": ["**", "~/notes/"]}, "../other/a.py", "~/notes/a.md"),
        ({"forbid_paths": ["dist/", "!*.md"]}, "dist/a.js", "dist/README.md"),
        ({"forbid_paths": "web\\dist\\"}, "web/dist/a.js", "dist/a.js"),
        ({"forbid_paths": "/a.lock"}, "a.lock", "sub/a.lock"),
    ],
)
def test_paths_that_may_not_be_written(breaks, check, bad, good):
    assert breaks(check, "Write", file_path=bad, content="")
    assert not breaks(check, "Write", file_path=good, content="x")
    assert not breaks(check, "Read", file_path=bad)


def test_a_link_does_not_lead_round_a_law(breaks, tmp_path):
    (tmp_path / "dist").mkdir()
    (tmp_path / "out").symlink_to(tmp_path / "dist")
    assert breaks({"forbid_paths": "dist/"}, "Write", file_path="out/a.js", content="x")


@pytest.mark.parametrize("place", ["trees/one", "../beside"])
def test_a_worktree_is_held_to_the_same_paths(sandbox, place):
    sandbox.git("worktree", "add", "-q", "--detach", place)
    root = str(sandbox.project)
    (target,) = targets(f"{place}/src/new/a.py", root, root)
    assert (target.is_inside, target.name) == (True, "src/new/a.py")


def test_the_shell_is_held_to_paths_but_may_use_scratch_files(breaks):
    assert breaks({"only_paths": "src/"}, "Bash", command="echo x > notes.md")
    assert not breaks({"only_paths": "src/"}, "Bash", command="make > /tmp/log 2> /dev/null")


def test_forbidden_text_counts_only_where_it_is_added(breaks, tmp_path):
    check, old = {"forbid_text": "print("}, "print(1)\nx = 1"
    (tmp_path / "a.py").write_text(old, encoding="utf-8")
    for new, is_added in [("print(1)\nx = 2", False), ("print(1)\nprint(1)", True), ("x", False)]:
        assert breaks(check, "Edit", file_path="a.py", old_string=old, new_string=new) == is_added
        assert breaks(check, "Write", file_path="a.py", content=new) == is_added
    assert breaks(check, "Bash", command="cat >> a.py <<END\nprint(2)\nEND")
    assert not breaks(check, "Bash", command="sed -i '/print(/d' a.py")


def test_a_law_limited_to_paths_leaves_other_files_alone(breaks):
    edit = {"applies_to": ["src/"], "content": "print(1)"}
    assert breaks({"forbid_text": "print("}, "Write", file_path="src/a.py", **edit)
    assert not breaks({"forbid_text": "print("}, "Write", file_path="scripts/a.py", **edit)


def test_text_that_a_file_in_another_encoding_already_holds_may_stay(breaks, tmp_path):
    (tmp_path / "old.py").write_bytes("# café\nprint(1)\n".encode("latin-1"))
    assert not breaks({"forbid_text": "print"}, "Write", file_path="old.py", content="print(1)\n")
    assert breaks({"forbid_text": "print"}, "Write", file_path="old.py", content="print(2)\n")


def test_a_project_in_shared_memory_is_not_taken_for_a_device(breaks):
    check, root = {"forbid_text": "float("}, "/dev/shm/shop"
    assert breaks(check, "Write", root=root, file_path=f"{root}/a.py", content="float(1)")
    assert not breaks(check, "Bash", root=root, command="echo 'float(1)' > /dev/null")
