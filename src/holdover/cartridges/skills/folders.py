"""Finding skill files, for one `stat` each: this runs on every prompt."""

from __future__ import annotations

import os

from holdover.cartridges.skills.skill import bare_key, name_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

USER, REPOSITORY, PLUGIN = "user", "repository", "plugin"
_DEEPEST = 3
# A repository gets less, or it could use up the time that the user's rules need.
_MOST_ENTRIES, _MOST_IN_A_REPOSITORY = 10_000, 3_000
_OPENING_A_FOLDER = 10  # takes as long as this many entries
_FEW = 20
_SKILL_FILE = os.sep + "SKILL.md"


class Folder:
    """A folder of skills. `within` is the repository that its links may not leave."""

    def __init__(self, path: str, within: str | None, prefix: str, *, is_hosts: bool) -> None:
        self.path, self.within, self.prefix, self.is_hosts = path, within, prefix, is_hosts
        self.origin = REPOSITORY if within else PLUGIN if prefix else USER


class SkillFile:
    """A file that may hold a skill. `stamp` changes when it does; the index fills in the rest."""

    __slots__ = ("folder", "id", "is_listed", "name", "path", "stamp")
    id: int
    name: str

    def __init__(self, path: str, folder: Folder, status: os.stat_result, is_listed: bool) -> None:
        self.path, self.folder = path, folder
        self.stamp = hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
        # Whether the host shows the skill to its model by itself.
        self.is_listed = is_listed

    def aliases(self) -> set[str]:
        """The keys of the names by which people call the skill."""
        return {bare_key(self.name), name_key(self.own_name())}

    def own_name(self) -> str:
        """The name of the skill's folder, or of its YAML file."""
        folder, name = os.path.split(self.path)
        return os.path.basename(folder) if name.lower() == "skill.md" else name.rpartition(".")[0]


def skill_files(folder: Folder) -> list[SkillFile]:
    """Every `NAME/SKILL.md` and YAML file in a folder, and in groups a few levels below it."""
    found: list[SkillFile] = []
    pending, left = [(folder.path, 0)], _MOST_IN_A_REPOSITORY if folder.within else _MOST_ENTRIES
    for path, depth in pending:
        if left <= 0:
            break
        names = _names(path, folder)[:left]
        left -= len(names) + _OPENING_A_FOLDER
        if own := next((name for name in names if depth and name.lower() == "skill.md"), None):
            found += _file(os.path.join(path, own), folder)
            continue
        is_listed = folder.is_hosts and depth == 0
        for name, status in _skill_file_statuses(path, names):
            entry = path + os.sep + name
            if status:
                found.append(SkillFile(entry + _SKILL_FILE, folder, status, is_listed))
            elif name.lower().endswith((".yaml", ".yml")):
                found += _file(entry, folder)
            elif depth < _DEEPEST:
                pending.append((entry, depth + 1))
    return found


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
        from holdover.formats.files import is_inside

        names = names if is_inside(path, folder.within) else []
    # A name with a line break or undecodable bytes could be neither stored nor shown.
    return list(filter(str.isprintable, names))


def _file(path: str, folder: Folder) -> list[SkillFile]:
    try:
        return [SkillFile(path, folder, os.stat(path), is_listed=False)]
    except OSError:
        return []
