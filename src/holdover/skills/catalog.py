"""The catalog: a project's installed skills as their files are now, and their standing."""

import sqlite3
from collections.abc import Callable
from typing import NamedTuple

from holdover.formats.errors import Fault
from holdover.skills.discovery import skill_files
from holdover.skills.index import discard_index, is_damage, open_index, read_column
from holdover.skills.model import Folder, Origin, Rule, Skill, SkillFile, bare_key, name_key
from holdover.skills.reindex import refresh

_HOOK_LOCK_TIMEOUT, _TIMEOUT = 0.2, 10.0
_LOADING_SECONDS = 2.5
_UNKNOWN = ("", 0, None, "", "")


class Standing(NamedTuple):
    """`utility`, from 0 to 1, orders close matches; `load_mode` is the most that loads unasked."""

    utility: float = 0.5
    load_mode: str = "full"


class Catalog:
    """The skills in some folders; of two with one name, the earlier folder's counts.

    A hook passes `extend`, by which it gets the time to load the parsers when a file has changed.
    Only a part of a backlog is compiled then, and `waiting` counts what is left for the next call.
    """

    def __init__(
        self, home: str, folders: list[Folder], extend: Callable[[float], None] | None = None
    ) -> None:
        self.files = [file for folder in folders for file in skill_files(folder)]
        self.by_id: dict[int, SkillFile] = {}
        self.changed: list[SkillFile] = []
        self.recompiled: list[SkillFile] = []
        self.waiting = 0
        self._home, self._extend = home, extend
        self._by_name: dict[str, SkillFile] = {}
        self._skills: dict[int, Skill | None] = {}
        self._db: sqlite3.Connection | None = None
        if self.files:
            self._open()

    @property
    def db(self) -> sqlite3.Connection:
        """The index."""
        self._db = self._db or open_index(self._home, _TIMEOUT)
        return self._db

    def close(self, error: BaseException | None = None) -> None:
        """Close the index, and discard it if the error shows that it is damaged."""
        if self._db:
            self._db.close()
            self._db = None
        if is_damage(error):
            discard_index(self._home)

    def skill(self, file: SkillFile) -> Skill | None:
        """The skill in one of the files in `by_id`; None if another process just replaced it."""
        if file.id not in self._skills:
            data = read_column(self.db, file.id, "data")
            self._skills[file.id] = data and Skill(file.name, file, data)
        return self._skills[file.id]

    def skills(self, condition: str = "TRUE") -> list[Skill]:
        """The skills by name, or those whose row in the index meets a condition."""
        files = sorted(self._select(condition), key=lambda file: file.name)
        return list(filter(None, map(self.skill, files)))

    def names(self, condition: str = "TRUE") -> set[str]:
        """The names of those skills, which is much quicker."""
        return {file.name for file in self._select(condition)}

    def core(self, rules: list[Rule]) -> list[Skill]:
        """The core skills, and those that a rule makes so, the most important first."""
        active = (rule for rule in rules if rule.is_always_active)
        named = filter(None, (self.find(rule.skill, for_user=rule.is_users) for rule in active))
        skills = {skill for skill in [*self.skills("is_core"), *named] if not skill.is_manual}
        return sorted(skills, key=lambda skill: (-skill.priority, skill.name))

    def globs(self) -> list[str]:
        """The file patterns of all the skills."""
        rows = (
            self.db.execute("SELECT id, globs FROM files WHERE globs != ''") if self.by_id else ()
        )
        return sorted(
            {glob for key, text in rows if key in self.by_id for glob in text.split("\n")}
        )

    def find(self, name: str, *, for_user: bool = False) -> Skill | None:
        """The skill in `file_named(name)`."""
        file = self.file_named(name, for_user=for_user)
        return self.skill(file) if file else None

    def file_named(self, name: str, *, for_user: bool = False) -> SkillFile | None:
        """A skill's file by its name, with or without a prefix, or by its folder's name.

        `for_user` is for a name in the user's own rules, which a repository must not take over.
        """
        exact = self._by_name.get(name_key(name))
        if exact and not (for_user and exact.folder.origin == Origin.REPOSITORY):
            return exact
        files = [*filter(None, [exact]), *self._known_as(bare_key(name))]
        if for_user:
            files.sort(key=lambda file: file.folder.origin == Origin.REPOSITORY)
        return files[0] if files else None

    def faults(self, files: list[SkillFile]) -> list[Fault]:
        """What is wrong with some of the files."""
        stored = (read_column(self.db, file.id, "faults") or () for file in files if file.id)
        return [Fault(**fields) for faults in stored for fields in faults]

    def _select(self, condition: str) -> list[SkillFile]:
        rows = self.db.execute(f"SELECT id FROM files WHERE {condition}") if self.by_id else ()
        return [self.by_id[file_id] for (file_id,) in rows if file_id in self.by_id]

    def _open(self) -> None:
        for is_last_try in (False, True):
            try:
                self._db = open_index(self._home, _HOOK_LOCK_TIMEOUT if self._extend else _TIMEOUT)
                return self._load()
            except sqlite3.Error as error:
                self.close(error)
                if is_last_try or not is_damage(error):
                    raise
        return None

    def _load(self) -> None:
        rows = self._rows(is_patient=not self._extend)
        self.changed = [f for f in self.files if rows.get(f.path, _UNKNOWN)[2] != f.stamp]
        if self.changed:
            self._refresh()
            old, rows = rows, self._rows(is_patient=False)
            ids = {row[1] for row in old.values()} | {0}
            self.recompiled = [f for f in self.changed if rows.get(f.path, _UNKNOWN)[1] not in ids]
        for file in self.files:
            _, file.id, _, file.name, key = rows.get(file.path, _UNKNOWN)
            if key and file.folder.prefix:
                file.name = file.folder.prefix + file.name.rpartition(":")[2]
                key = name_key(file.name)
            if key and self._by_name.setdefault(key, file) is file:
                self.by_id[file.id] = file

    def _rows(self, *, is_patient: bool) -> dict[str, tuple[str, int, int | None, str, str]]:
        # A file without a digest could not be read last time, or not in the time that there was.
        condition = "WHERE digest != ''" if is_patient else ""
        query = f"SELECT path, id, stamp, name, key FROM files {condition}"
        return {row[0]: row for row in self.db.execute(query)}

    def _refresh(self) -> None:
        if self._extend:
            self._extend(_LOADING_SECONDS)
        try:
            self.waiting = refresh(self.db, self.changed, in_hook=bool(self._extend))
        except sqlite3.OperationalError:
            if self._extend:  # locked, full or read-only: a hook goes on with the old copies
                self.waiting = len(self.changed)
                return
            stored, self._db = self.db, sqlite3.connect(":memory:", isolation_level=None)
            stored.backup(self._db)
            stored.close()
            refresh(self._db, self.changed, in_hook=False)

    def _known_as(self, alias: str) -> list[SkillFile]:
        # Working out every skill's aliases would take longer than the rest of routing.
        word = max(alias.split("-"), key=len) if alias.isascii() else ""
        return [
            file
            for key, file in self._by_name.items()
            if (word in key or word in file.path.lower()) and alias in file.aliases()
        ]


def standing_of(db: sqlite3.Connection, name: str) -> Standing:
    """A skill's standing in a project. One without a record is neutral and loads in full."""
    query = "SELECT utility, load_mode FROM skill_standing WHERE skill = ?"
    return Standing(*db.execute(query, (name,)).fetchone() or ())
