"""Finding the folders and files of skills and rules, for one `stat` each on every prompt."""

import contextlib
import os
from collections.abc import Iterator

from holdover.formats.files import is_inside
from holdover.hosts.base import Host
from holdover.hosts.registry import all_hosts
from holdover.skills.model import Folder, Origin, SkillFile, SourceFile
from holdover.store.files import load_state, save_state
from holdover.store.ids import stable_id
from holdover.store.workspace import Workspace

_DEEPEST = 3
# A repository gets less, or it could use up the time that the user's rules need.
_MOST_ENTRIES, _MOST_IN_A_REPOSITORY = 10_000, 3_000
_OPENING_A_FOLDER = 10  # takes as long as this many entries
_FEW = 20
_SKILL_FILE = os.sep + "SKILL.md"
RULES_FILE = "skill-rules.json"


def skill_files(folder: Folder) -> list[SkillFile]:
    """Every `NAME/SKILL.md` and YAML file in a folder, and in groups a few levels below it."""
    found: list[SkillFile] = []
    pending, left = [(folder.path, 0)], _MOST_IN_A_REPOSITORY if folder.within else _MOST_ENTRIES
    for path, depth in pending:
        if left <= 0:
            break
        names = _names(path, folder)[:left]
        left -= len(names) + _OPENING_A_FOLDER
        is_listed = folder.is_hosts and depth == 0
        may_be_skill = depth or folder.prefix  # a plugin can name one skill's own folder
        own = next((name for name in names if may_be_skill and name.lower() == "skill.md"), None)
        if own:
            found += _file(os.path.join(path, own), folder, is_listed=is_listed)
            continue
        for name, status in _skill_file_statuses(path, names):
            entry = path + os.sep + name
            if status:
                found.append(SkillFile(entry + _SKILL_FILE, folder, status, is_listed))
            elif name.lower().endswith((".yaml", ".yml")):
                found += _file(entry, folder)
            elif depth < _DEEPEST:
                pending.append((entry, depth + 1))
    return found


class Places:
    """A project's folders of skills.

    The hosts' folders, and the skills' own `globs`, are remembered between hooks. A hook then
    loads no other host, and the tool gate can tell that it has nothing to do without any skill.
    """

    def __init__(self, workspace: Workspace, *, ask_hosts: bool = True) -> None:
        self._workspace = workspace
        name = f"skill-places-{stable_id(workspace.root)}.json"
        self._memo = os.path.join(workspace.home, "compiled", name)
        self._known = load_state(self._memo) or {"folders": [], "globs": []}
        if ask_hosts or not self._known["folders"]:
            paths = [path for path, prefix in self._of_hosts(None) if not prefix]
            self.remember("folders", list(dict.fromkeys(paths)))
        self.globs: list[str] = self._known["globs"]

    def remember(self, key: str, value: list[str]) -> None:
        """Keep `folders` or `globs` for later hooks."""
        if self._known[key] != value:
            self._known[key] = value
            with contextlib.suppress(OSError):
                save_state(self._memo, self._known)

    def rule_files(self) -> list[SourceFile]:
        """The rule files that exist, Holdover's first."""
        workspace = self._workspace
        own = [workspace.home, os.path.join(workspace.root, ".holdover")]
        folders = dict.fromkeys([*own, *self._own_folders(), *self._known["folders"]])
        paths = (os.path.join(folder, RULES_FILE) for folder in folders)
        return [SourceFile(p, self._repository_of(p)) for p in paths if os.path.exists(p)]

    def folders(self, host: Host | None) -> list[Folder]:
        """The folders that exist, the user's first. Without a host, every host's count as its."""
        listed = dict(self._of_hosts(host))
        # The memo may have been written where the variable that moves this host was not set.
        unprefixed = (path for path, prefix in listed.items() if not prefix)
        self.remember("folders", list(dict.fromkeys([*self._known["folders"], *unprefixed])))
        paths = dict.fromkeys([*listed, *self._own_folders(), *self._known["folders"]])
        folders = [
            Folder(path, self._repository_of(path), listed.get(path, ""), is_hosts=path in listed)
            for path in filter(os.path.isdir, paths)
        ]
        # A plugin may name a skill that is in its usual folder anyway.
        folders = [
            one for one in folders if not one.prefix or os.path.dirname(one.path) not in listed
        ]
        return sorted(folders, key=lambda folder: list(Origin).index(folder.origin))

    def is_own(self, folder: Folder) -> bool:
        """Whether a folder is Holdover's, and not a host's or a plugin's."""
        return folder.path in self._own_folders()

    def _own_folders(self) -> list[str]:
        return [
            os.path.join(self._workspace.project_folder, "skills"),
            os.path.join(self._workspace.home, "skills"),
            os.path.expanduser(os.path.join("~", ".agent", "skills")),
            os.path.join(self._workspace.root, ".holdover", "skills"),
        ]

    def _of_hosts(self, host: Host | None) -> list[tuple[str, str]]:
        hosts = [host] if host else all_hosts()
        return [entry for one in hosts for entry in one.skill_folders(self._workspace.root)]

    def _repository_of(self, path: str) -> str | None:
        """A session may start in the home folder, or above it, and its skills stay the user's."""
        root = os.path.join(self._workspace.root, "")
        holds_home = os.path.join(os.path.realpath(os.path.expanduser("~")), "").startswith(root)
        is_users = holds_home or path.startswith(os.path.join(self._workspace.home, ""))
        return self._workspace.root if path.startswith(root) and not is_users else None


def _skill_file_statuses(
    path: str, names: list[str]
) -> Iterator[tuple[str, os.stat_result | None]]:
    """Paths relative to an open folder are a third quicker, where the system has them."""
    try:
        opened = os.open(path, os.O_RDONLY) if len(names) > _FEW else None
    except OSError:
        opened = None
    prefix = path + os.sep if opened is None else ""
    try:
        for name in names:
            try:
                yield name, os.stat(prefix + name + _SKILL_FILE, dir_fd=opened)
            except OSError:
                yield name, None
    finally:
        if opened is not None:
            os.close(opened)


def _names(path: str, folder: Folder) -> list[str]:
    try:
        names = sorted(name for name in os.listdir(path) if name[0] != ".")
    except (OSError, ValueError):
        return []
    if folder.within:
        names = names if is_inside(path, folder.within) else []
    # A name with a line break or undecodable bytes could be neither stored nor shown.
    return list(filter(str.isprintable, names))


def _file(path: str, folder: Folder, *, is_listed: bool = False) -> list[SkillFile]:
    try:
        return [SkillFile(path, folder, os.stat(path), is_listed)]
    except OSError:
        return []
