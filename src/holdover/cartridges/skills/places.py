"""Where skills and their rules are looked for."""

from __future__ import annotations

import os

from holdover.store.files import load_state, save_state
from holdover.store.ids import stable_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.cartridges.skills.folders import Folder
    from holdover.hosts.base import Host
    from holdover.store.workspace import Workspace

RULES_FILE = "skill-rules.json"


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
            try:
                save_state(self._memo, self._known)
            except OSError:
                pass

    def rule_files(self) -> list[tuple[str, str | None]]:
        """The rule files that exist, Holdover's first, each with the repository that holds it."""
        workspace = self._workspace
        own = [workspace.home, os.path.join(workspace.root, ".holdover")]
        folders = dict.fromkeys([*own, *self._own_folders(), *self._known["folders"]])
        paths = (os.path.join(folder, RULES_FILE) for folder in folders)
        return [(path, self._repository_of(path)) for path in paths if os.path.exists(path)]

    def folders(self, host: Host | None) -> list[Folder]:
        """The folders that exist, the user's first. Without a host, every host's count as its."""
        listed = dict(self._of_hosts(host))
        # The memo may have been written where the variable that moves this host was not set.
        unprefixed = (path for path, prefix in listed.items() if not prefix)
        self.remember("folders", list(dict.fromkeys([*self._known["folders"], *unprefixed])))
        paths = dict.fromkeys([*listed, *self._own_folders(), *self._known["folders"]])
        present = list(filter(os.path.isdir, paths))
        if not present:
            return []
        from holdover.cartridges.skills.folders import PLUGIN, REPOSITORY, USER, Folder

        folders = [
            Folder(path, self._repository_of(path), listed.get(path, ""), is_hosts=path in listed)
            for path in present
        ]
        return sorted(folders, key=lambda folder: (USER, PLUGIN, REPOSITORY).index(folder.origin))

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
        from holdover.hosts.table import all_hosts

        hosts = [host] if host else all_hosts()
        return [entry for one in hosts for entry in one.skill_folders(self._workspace.root)]

    def _repository_of(self, path: str) -> str | None:
        """A session may start in the home folder, or above it, and its skills stay the user's."""
        root = os.path.join(self._workspace.root, "")
        holds_home = os.path.join(os.path.realpath(os.path.expanduser("~")), "").startswith(root)
        is_users = holds_home or path.startswith(os.path.join(self._workspace.home, ""))
        return self._workspace.root if path.startswith(root) and not is_users else None
