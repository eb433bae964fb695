"""The change to a constitution or a skill file that a promotion makes, and its reverse."""

import difflib
import io
import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from holdover.constitution.compile import read_constitution
from holdover.constitution.load import private_path, repository_path
from holdover.constitution.propose import propose_check
from holdover.formats.errors import FormatError
from holdover.formats.files import is_inside, read_text
from holdover.memory.table import history
from holdover.packing.items import clip
from holdover.promotion import markdown_block
from holdover.promotion.candidates import LAW, SKILL, Candidate, entry_id, split_steps
from holdover.promotion.table import Decision
from holdover.promotion.yaml_edit import LAWS, PATTERNS, Amendment
from holdover.skills.compile import with_renderings
from holdover.skills.parse import read_source
from holdover.store.errors import HoldoverError
from holdover.store.files import remove, write_atomically
from holdover.store.ids import short
from holdover.store.workspace import Workspace
from holdover.text.dates import local_day
from holdover.text.plurals import counted
from holdover.text.terms import words
from holdover.text.word_lists import STOP_WORDS

_MOST_CITED = 10
_PREFACE = "# `holdover promote` adds to this file, and keeps whatever you write in it.\n"
_NAMING_WORDS = 4
_LONGEST_KEYWORD = 60


@dataclass
class Change:
    """A file's text before and after, where None is no file. `fingerprint` serves an undo."""

    path: str
    before: str | None
    after: str | None
    fingerprint: dict[str, Any] = field(default_factory=dict)

    def diff(self) -> str:
        """As a unified diff."""
        old, new = ((text or "").splitlines() for text in (self.before, self.after))
        source, target = (
            "/dev/null" if t is None else self.path for t in (self.before, self.after)
        )
        return "\n".join(difflib.unified_diff(old, new, source, target, lineterm="", n=2))

    def write(self, *, shared: bool) -> None:
        """Make the change in one step."""
        if self.after is None:
            remove(self.path)
            if shared:
                _remove_empty_folders(Path(self.path))
            return
        if shared:
            Path(self.path).parent.mkdir(parents=True, exist_ok=True)
        content = self.after.encode()
        write_atomically(self.path, content, 0o644 if shared else 0o600)


@dataclass(frozen=True)
class Target:
    """Where and how a promotion is written. `file` is one of the instruction files, or ''."""

    share: bool = False
    hard: bool = False
    file: str = ""

    def __post_init__(self) -> None:
        if self.file and self.file not in markdown_block.FILES:
            cure = f"choose {' or '.join(markdown_block.FILES)}"
            raise HoldoverError(f"Promotions cannot be written to {self.file!r}; {cure}")
        if self.file and self.hard:
            raise HoldoverError(
                f"Nothing enforces a line of {self.file}; choose a soft law or another place"
            )

    @classmethod
    def of(cls, decision: Decision) -> "Target":
        """What was chosen at a decision."""
        name = Path(decision.path).name
        file = name if name in markdown_block.FILES else ""
        return cls(decision.shared and not file, decision.hard, file)

    @property
    def is_shared(self) -> bool:
        """Whether it goes into the repository."""
        return self.share or bool(self.file)


def is_written(decision: Decision) -> bool:
    """Whether a promotion is in its file. A person may have deleted it, or moved to a new home."""
    path = Path(decision.path)
    is_whole_file = decision.kind == SKILL and path.name not in markdown_block.FILES
    return path.is_file() and (is_whole_file or entry_id(decision.id).encode() in path.read_bytes())


def addition(
    workspace: Workspace, candidate: Candidate, target: Target, *, verify: bool = True
) -> Change:
    """What promoting a candidate would do. Only a verified change may be written."""
    if target.file:
        path = str(Path(workspace.root, target.file))
        check_place(workspace, path)
        before = _read(path)
        after = markdown_block.with_rule(before or "", entry_id(candidate.id), candidate.text)
        return Change(path, before, after)
    share = target.share
    path, provenance = _path(workspace, candidate, share), _provenance(workspace, candidate, share)
    before = _read(path)
    if candidate.kind == SKILL:
        if before is not None:
            raise HoldoverError(f"{path} exists already; move it away, or reject the candidate")
        return Change(path, None, skill_text(candidate, provenance, path))
    amendment = Amendment(_blank(workspace) if _is_blank(before) else _sound(before, path), path)
    fingerprint = amendment.fingerprint() | {"created": _is_blank(before)}
    entry: dict[str, Any] = {"id": entry_id(candidate.id)}
    if candidate.kind == LAW:
        entry |= {"rule": candidate.text, "strength": "hard" if target.hard else "soft"}
        if check := propose_check(candidate.text):
            entry["check"] = check
    else:
        entry |= {"pattern": candidate.text}
    entry["rationale" if candidate.kind == LAW else "value"] = _grounds(candidate)
    entry["provenance"] = provenance
    amendment.add(LAWS if candidate.kind == LAW else PATTERNS, entry, verify=verify)
    if not _is_blank(before):
        amendment.bump()
    return Change(path, before, amendment.text, fingerprint)


def removal(path: str, kind: str, candidate_id: str, earlier: list[dict[str, Any]]) -> Change:
    """What undoing a promotion would do. `earlier` are the fingerprints of the file's past."""
    before = _read(path)
    if before is not None and Path(path).name in markdown_block.FILES:
        after = markdown_block.without_rule(before, entry_id(candidate_id))
        return Change(path, before, after if after or not before else None)
    if before is None or kind == SKILL:
        return Change(path, before, None)
    amendment = Amendment(before, path)
    if not amendment.remove(LAWS if kind == LAW else PATTERNS, entry_id(candidate_id)):
        return Change(path, before, before)
    for fingerprint in earlier:
        if amendment.return_to(fingerprint):
            return Change(path, before, None if fingerprint["created"] else amendment.text)
    amendment.bump()
    return Change(path, before, amendment.text)


def check_place(workspace: Workspace, path: str) -> None:
    """A cloned repository may not lead a write out of itself."""
    if not is_inside(path, workspace.root):
        raise HoldoverError(f"{path} links out of the repository; put the file itself there")


def skill_name(candidate: Candidate) -> str:
    """A name from the procedure's first words, which its id keeps apart from any other."""
    plain = [word.lower() for word in words(candidate.text) if word.isascii() and word.isalpha()]
    distinctive = [
        word for word in dict.fromkeys(plain) if word not in (*STOP_WORDS, "run", "always")
    ]
    return "-".join([*distinctive[:_NAMING_WORDS], short(candidate.id)])[-64:]


def skill_text(candidate: Candidate, provenance: list[str], path: str) -> str:
    """The skill in Skill Schema v1.1, with its three renderings."""
    name, (purpose, steps) = skill_name(candidate), split_steps(candidate.text)
    commands = re.findall(rf"`([^`]{{1,{_LONGEST_KEYWORD}}})`", candidate.text)
    aim = re.sub(r"(?i)^(?:to|when|whenever|before|for) |`", "", purpose)
    skill: dict[str, Any] = {
        "id": f"skill_{name.replace('-', '_')}",
        "name": name,
        "version": "1.0.0",
        "scope": "project",
        "tier": "tested" if candidate.fixed_failure or candidate.best.steps else "untested",
        "description": {"short": candidate.text},
        "triggers": {"hard": {"intents": [aim] if aim else []}, "soft": {"keywords": commands}},
        "content": {"steps": [step[0].upper() + step[1:] + "." for step in steps]},
        "lifecycle": {"provenance": provenance},
    }
    yaml, stream = YAML(), io.StringIO()
    yaml.width = 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(skill, stream)
    return with_renderings(stream.getvalue(), read_source(stream.getvalue(), path))


def _path(workspace: Workspace, candidate: Candidate, share: bool) -> str:
    if candidate.kind == SKILL:
        folder = Path(workspace.root, ".holdover") if share else workspace.project_folder
        path = str(Path(folder, "skills", f"{skill_name(candidate)}.yaml"))
    else:
        path = repository_path(workspace) if share else private_path(workspace)
    if share:
        check_place(workspace, path)
    return path


@lru_cache(maxsize=1)
def _sound(text: str | None, path: str) -> str:
    """A file with an error is not in force as it is written, so a new law would not be either."""
    for fault in read_constitution(read_text(path), path)[1]:
        if fault.is_error:
            raise FormatError(path, fault.line, fault.cause, fault.cure)
    return text or ""


def _remove_empty_folders(path: Path) -> None:
    """Those that sharing made in the repository."""
    for folder in takewhile(lambda folder: folder.name in ("skills", ".holdover"), path.parents):
        with suppress(OSError):
            folder.rmdir()


def _read(path: str) -> str | None:
    if not Path(path).exists():
        return None
    read_text(path)  # refuses what is not a text file of a bounded size
    return Path(path).read_bytes().decode()


def _is_blank(text: str | None) -> bool:
    return not (text or "").strip()


def _blank(workspace: Workspace) -> str:
    name = json.dumps(Path(workspace.root).name)
    return f'{_PREFACE}name: {name}\nversion: "0.1.0"\n\nlaws:\n'


def _grounds(candidate: Candidate) -> str:
    count, seen = candidate.occurrences, "Said" if candidate.endorsed else "Seen"
    fixed = ", and it fixed or prevented a failure" if candidate.fixed_failure else ""
    return f"{seen} in {counted(count, 'session')}{fixed}."


def _provenance(workspace: Workspace, candidate: Candidate, share: bool) -> list[str]:
    """Ids. A colleague cannot look those up, and so gets the words, unless they were changed."""
    cited = list({s.source: s for s in candidate.evidence}.values())[-_MOST_CITED:]
    if not share:
        return [s.source for s in cited]
    may_quote = not _was_reworded(workspace, candidate)
    return [
        f"{s.source} {local_day(s.at)} {s.by}" + f": {clip(s.text, 200)}" * may_quote for s in cited
    ]


def _was_reworded(workspace: Workspace, candidate: Candidate) -> bool:
    """Now, or in one of its memories. The user may have taken words out to keep them private."""
    memories = {s.memory.id: s.memory for s in candidate.evidence if s.memory}.values()
    return candidate.is_reworded or any(
        memory.superseded_by
        or any(
            version.change == "revised"
            and version.snapshot["content"] != before.snapshot["content"]
            for before, version in pairwise(history(workspace, memory))
        )
        for memory in memories
    )
