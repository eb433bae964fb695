"""The ready-made checks. Each yields the commands of a call that break it, with the cause.

Dry runs pass. `discard-work` also passes in another repository that is under /tmp or that the same
command creates.
"""

import os
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase

from holdover.constitution.model import LawCheck
from holdover.constitution.package_managers import MANAGERS, foreign_managers
from holdover.constitution.pending_call import PendingCall
from holdover.store.repository import Checkout
from holdover.text.shell import resolve
from holdover.text.shell_options import GitCommand
from holdover.text.shell_writes import restores_files

_COMMITTING = ("commit", "merge", "cherry-pick", "revert", "am")
_WITH_HOOKS = (*_COMMITTING, "push", "pull", "rebase")
_DISCARDING = ("reset", "clean", "checkout", "restore", "switch", "stash", "branch", "worktree")
_HOOKS_OFF = ("HUSKY=0", "HUSKY_SKIP_HOOKS=1", "LEFTHOOK=0", "LEFTHOOK=false", "SKIP=")
_ALL_BRANCHES = "every branch"


def builtin_violation(name: str, call: PendingCall, check: LawCheck) -> str | None:
    """What in a call's command fails a built-in check; None if nothing does."""
    words, find = BUILTINS[name]
    return next(find(call, check), None) if call.mentions(*words) else None


def _force_push(call: PendingCall, check: LawCheck) -> Iterator[str]:
    for git in call.git_commands:
        is_forced = git.has("-f --force --force-with-lease --mirror")
        if git.name == "push" and (is_forced or any(ref[:1] == "+" for ref in git.operands)):
            yield f"{_quoted(git)} force-pushes"


def _amend(call: PendingCall, check: LawCheck) -> Iterator[str]:
    for git in call.git_commands:
        if git.name == "commit" and git.has("--amend"):
            yield f"{_quoted(git)} amends a commit"


def _skip_hooks(call: PendingCall, check: LawCheck) -> Iterator[str]:
    exported = [word for one in call.commands if one.program == "export" for word in one.arguments]
    for git in call.git_commands:
        settings = git.settings + ["=".join(git.operands[-2:])] * (git.name == "config")
        is_moved = any(
            key.lower() == "core.hookspath" and equals and path in ("", "/dev/null", "NUL")
            for key, equals, path in (setting.partition("=") for setting in settings)
        )
        is_off = (
            git.has("--no-verify -n" if git.name == "commit" else "--no-verify")
            or any(word.startswith(_HOOKS_OFF) for word in (*git.command.prefix, *exported))
        )  # fmt: skip
        if (is_moved or is_off) if git.name in _WITH_HOOKS else (is_moved and git.name == "config"):
            yield f"{_quoted(git)} skips git's hooks"


def _discard_work(call: PendingCall, check: LawCheck) -> Iterator[str]:
    scratch: list[str] = []  # the repositories that this very command creates
    for git in call.git_commands:
        if git.name in ("init", "clone"):
            made = git.operands[git.name == "clone" :][-1:] or ["."] * (git.name == "init")
            scratch += [os.path.normpath(resolve(git.folder, name)) for name in made]
        if not _discards(git):
            continue
        folder = os.path.normpath(git.folder)
        is_scratch = folder in scratch or (folder.startswith("/tmp/") and Checkout(folder).git_dir)
        if not is_scratch or call.worktree_of(folder):
            yield f"{_quoted(git)} can discard work"


def _discards(git: GitCommand) -> bool:
    is_forced, first = git.has("-f --force"), "".join(git.operands[:1])
    if git.name in ("checkout", "restore") and git.has("--ours --theirs -p --patch"):
        return False
    if git.name == "checkout":
        # Taking one file from another revision is an edit, and not the undoing of one.
        revisions = git.operands[: len(git.operands) - len(_checked_out_paths(git))]
        is_undo = revisions in ([], ["HEAD"]) or "." in git.operands
        return is_forced or (is_undo and bool(_checked_out_paths(git)))
    if restores_files(git):
        return git.values("-s --source") in ([], ["HEAD"]) or "." in git.operands
    return {
        "reset": git.has("--hard"),
        "clean": is_forced,
        "switch": is_forced or git.has("--discard-changes"),
        "stash": first in ("drop", "clear"),
        "branch": git.has("-D") or (is_forced and git.has("-d --delete")),
        "worktree": first == "remove" and is_forced,
    }.get(git.name, False)


def _checked_out_paths(git: GitCommand) -> list[str]:
    if git.after_dashes or git.has("-b -B --orphan"):
        return git.after_dashes
    is_path = any("*" in w or os.path.exists(resolve(git.folder, w)) for w in git.operands[:1])
    if is_path and _is_branch(git.operands[0], git.folder):
        is_path = False
    return git.operands[not is_path :]


def _is_branch(name: str, folder: str) -> bool:
    common = Checkout(folder).common_dir
    return bool(common) and os.path.isfile(os.path.join(common, "refs", "heads", name))


def _protected_branch(call: PendingCall, check: LawCheck) -> Iterator[str]:
    patterns = ["main", "master", *check.get("branches", ())]
    branches: dict[str, str] = {}  # by worktree, as the commands so far leave them
    previous = ""
    has_new_checkout = False
    for git in call.git_commands:
        has_new_checkout |= git.name in ("init", "clone", "worktree")
        is_known = "$" not in git.folder and (os.path.isdir(git.folder) or not has_new_checkout)
        root = call.worktree_of(git.folder) if is_known else git.folder
        if not root:
            continue  # another repository, which has its own laws
        current = branches.setdefault(root, call.branch_of(root) if is_known else "")
        if (switched := _switched_to(git, current)) is not None:
            branches[root], previous = previous if switched == "-" else switched, current
        for branch in _lands_on(git, current):
            verdicts = [p[:1] != "!" for p in patterns if _matches(branch, p.removeprefix("!"))]
            if branch == _ALL_BRANCHES or (branch and verdicts and verdicts[-1]):
                yield f"{_quoted(git)} would land on {branch}"


def _matches(branch: str, pattern: str) -> bool:
    is_glob = any(mark in pattern for mark in "*?[")  # which takes time to compile
    return fnmatchcase(branch, pattern) if is_glob else branch == pattern


def _switched_to(git: GitCommand, current: str) -> str | None:
    """The branch after a command that changes it, '' if that is not known."""
    if git.name == "branch" and git.has("-m -M") and git.operands[:-1] in ([], [current]):
        return "".join(git.operands[-1:])
    if git.name not in ("checkout", "switch"):
        return None
    if made := git.values("-b -B -c -C --create --force-create --orphan"):
        return made[0]
    if git.has("-d --detach"):
        return ""
    is_of_files = git.name == "checkout" and _checked_out_paths(git)
    return git.operands[0] if git.operands and not is_of_files else None


def _lands_on(git: GitCommand, current: str) -> list[str]:
    if git.name in _COMMITTING:
        upstream = (f"origin/{current}", f"upstream/{current}", "@{u}", "@{upstream}")
        is_update = git.name == "merge" and all(ref in upstream for ref in git.operands)
        is_uncommitted = git.has("--abort --quit --no-commit") or (
            git.name != "commit" and git.has("--squash" if git.name == "merge" else "-n")
        )
        return [] if is_update or is_uncommitted else [current]
    if git.name != "push":
        return []
    if git.has("--all --mirror --branches"):
        return [_ALL_BRANCHES]
    refs = git.operands[1:] or ([] if git.has("--tags") else ["HEAD"])
    names = [ref.rpartition(":")[2].lstrip("+").removeprefix("refs/heads/") for ref in refs]
    asks_git = ("--show-current", "--abbrev-ref HEAD")
    return [current if n in ("HEAD", "@") or any(a in n for a in asks_git) else n for n in names]


def _quoted(git: GitCommand) -> str:
    return f"`{' '.join(' '.join(git.command.words).split())[:120]}`"


Finder = Callable[[PendingCall, LawCheck], Iterator[str]]
# Each check, after the words of which a command needs one to fail it.
BUILTINS: dict[str, tuple[tuple[str, ...], Finder]] = {
    "force-push": (("push",), _force_push),
    "protected-branch": (("push", *_COMMITTING[:-1], " am"), _protected_branch),
    "skip-hooks": (("commit", "--no-verify", "hookspath", "husky", "hook=", "skip="), _skip_hooks),
    "amend": (("--amend",), _amend),
    "discard-work": (_DISCARDING, _discard_work),
    "package-manager": (MANAGERS, lambda call, check: foreign_managers(call)),
}
