"""Finding handoff, ledger, plan and note files, and telling their kinds apart."""

import os
import re
from collections.abc import Iterator

from holdover.store.settings import ARTIFACTS_FOLDERS
from holdover.store.workspace import Workspace

HANDOFF, LEDGER, PLAN, NOTE, MEMORY = "handoff", "ledger", "plan", "note", "memory file"

_YAML_HANDOFFS = (
    ("task_summary",),
    ("current_state", "next_steps"),
    ("goal", "now"),
    ("goal", "session"),
    ("session", "outcome"),
    ("done_this_session",),
    ("next_steps", "completed"),
    ("next_steps", "session"),
)
_HEADERS = (("task_summary",), ("session_name",), ("git_commit", "topic"), ("ts", "agent"))
_TITLE = r"(?im)^# .{0,20}\bhand-?off\b|^schema: *\S*handoff"
_LEDGER_LABELS = ("goal", "now", "next", "working set", "open questions")
_TREES = (
    *("docs/handoffs", "docs/plans", "docs/superpowers/plans", "thoughts", ".ring/ledgers"),
    *(".ring/handoffs", ".holdover/handoffs", ".holdover/ledgers"),
)
# These hold other things too, source code among them, so only files with telling names count.
_MIXED = ("", "docs", ".agents", ".claude", ".loki")
_NOTE_FOLDERS = (
    "memory",
    "memory/hourly",
    ".claude/memory",
    ".agents/memory",
    ".agents/core/memory",
)
_USER_TREES = ("handoffs", "ledgers", "plans")
_ENDINGS = (".md", ".markdown", ".yaml", ".yml")
_MOST_ENTRIES = 5_000  # looked at in one tree
_DEEPEST = 6


def kind_of(path: str, text: str) -> str:
    """The kind of a file, or '' if it is none of ours."""
    folders, name = os.path.split(path.lower())
    folder_names = folders.replace("\\", "/").split("/")[-2:]
    if name.endswith((".yaml", ".yml")):
        is_named = "handoff" in name or "handoffs" in folder_names
        return HANDOFF if is_named or _has_keys(text, _YAML_HANDOFFS) else ""
    if not name.endswith((".md", ".markdown")) or is_other_kind(name):
        return ""
    if re.search(r"(?:^|__)continuity", name):
        return LEDGER
    if re.search(r"(?:^|__)memory\.md$", name):
        return MEMORY
    if "handoffs" in folder_names or _has_handoff_header(text):
        return HANDOFF
    if "ledgers" in folder_names:
        return LEDGER
    if "plans" in folder_names:
        return PLAN
    if re.search(r"(?:^|__)\d{4}-\d\d-\d\d", name):
        return NOTE
    return LEDGER if _has_ledger_labels(text) else ""


def is_other_kind(path: str) -> bool:
    """Whether the name is that of a skill or an instruction file, whatever its headings."""
    return path.lower().endswith(("skill.md", "claude.md", "agents.md", "constitution.md"))


def standard_files(workspace: Workspace) -> dict[str, str | None]:
    """Each file that may be an artifact, and the repository that it must not link out of."""
    root, files = workspace.root, {}
    present = {"", *(entry.name.lower() for entry in _entries(root))}  # spares most of the lookups
    for folder in _among(present, (*_MIXED, *_NOTE_FOLDERS)):
        for entry in _entries(os.path.join(root, *folder.split("/"))):
            if (folder, entry.name) == ("docs", "memory.md"):
                continue  # a page of the project's manual
            if _is_telling(entry.name.lower(), may_be_dated=folder in _NOTE_FOLDERS):
                files[entry.path] = root
    for tree in _among(present, _TREES):
        files |= dict.fromkeys(files_below(os.path.join(root, *tree.split("/"))), root)
    homes = (
        os.path.expanduser(os.path.join("~", ".ring")),
        workspace.home,
        workspace.project_folder,
    )
    own = [home + os.sep + tree for home in homes for tree in _USER_TREES]
    own += [
        os.path.join(root, os.path.expanduser(path))
        for path in ARTIFACTS_FOLDERS.of(workspace.config)
    ]
    return {path: None for folder in own for path in files_below(folder)} | files


def files_below(folder: str) -> Iterator[str]:
    """The Markdown and YAML files in a tree, up to a limit, and not through links to folders."""
    pending, seen = [(folder, 0)], 0
    while pending and seen < _MOST_ENTRIES:
        folder, depth = pending.pop()
        for entry in _entries(folder):
            seen += 1
            if entry.is_dir(follow_symlinks=False):
                # `searchable` holds hard links to the rest of a thoughts folder.
                if depth < _DEEPEST and entry.name not in (".git", "node_modules", "searchable"):
                    pending.append((entry.path, depth + 1))
            elif entry.name.lower().endswith(_ENDINGS):
                yield entry.path


def _has_keys(text: str, choices: tuple[tuple[str, ...], ...]) -> bool:
    keys = set(re.findall(r"""(?m)^[ {]{0,4}["']?(\w+)["']? *:""", text.lower()))
    return any(keys.issuperset(choice) for choice in choices)


def _has_handoff_header(text: str) -> bool:
    header = text.lstrip()[3:].partition("\n---")[0] if text.lstrip().startswith("---") else ""
    return _has_keys(header, _HEADERS) or bool(re.search(_TITLE, text[:1500]))


def _has_ledger_labels(text: str) -> bool:
    found = [re.search(rf"(?im)^[\W_]{{0,8}}{label}\b", text) for label in _LEDGER_LABELS]
    return bool(found[0] and found[1]) and sum(map(bool, found)) >= 4


def _among(names: set[str], folders: tuple[str, ...]) -> list[str]:
    return [folder for folder in folders if folder.partition("/")[0] in names]


def _is_telling(name: str, may_be_dated: bool) -> bool:
    is_dated = may_be_dated and name[:10].replace("-", "").isdecimal()
    is_named = name.startswith("continuity") or name in ("memory.md", "handoff.md")
    return name.endswith(".md") and (is_dated or is_named)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted(entries, key=lambda entry: entry.name)
    except (OSError, ValueError):
        return []
