"""What `holdover check` says of constitutions, and of the files that can be converted into one."""

import re
from pathlib import Path

from holdover.constitution.compile import compile_constitution
from holdover.constitution.init import read_instructions
from holdover.constitution.model import Entry
from holdover.constitution.render import MOST_TOKENS
from holdover.formats.errors import WARNING, Fault, FormatError
from holdover.packing.tokens import count_tokens

_OWN_KEY = re.compile(r"""^ *["']?(laws|north_star|patterns_top)["']? *:""", re.I | re.M)
_INSTRUCTION_FILES = {
    (".mdc", ".cursorrules"): "Cursor rule",
    ("claude.md", "claude.local.md", "agents.md", "gemini.md"): "agent instructions",
    ("constitution.md",): "spec-kit constitution",
}


def check_file(path: str, text: str) -> tuple[str, list[Fault]] | None:
    """The file's kind and faults, or None if it is of another kind."""
    file = Path(path.lower())
    is_named_so = "constitution" in file.stem or file.parent.name == "constitutions"
    if file.suffix in (".yaml", ".yml") and (is_named_so or _OWN_KEY.search(text)):
        return "constitution", _constitution_faults(path, text)
    for endings, kind in _INSTRUCTION_FILES.items():
        if file.name.endswith(endings):
            return kind, read_instructions(text, path).faults
    return None


def _constitution_faults(path: str, text: str) -> list[Fault]:
    try:
        data, faults = compile_constitution(text, path)
    except FormatError as error:
        return [error.fault]
    entries = [Entry(**fields) for fields in data["entries"]] if data else []
    general = [entry for entry in entries if entry.is_hard and not entry.paths]
    tokens = sum(count_tokens(f"- [{law.id}] {law.rule}\n") for law in general)
    if tokens > MOST_TOKENS:
        cause = f"the hard laws take {tokens} tokens, and a hook carries {MOST_TOKENS}"
        faults.append(Fault(path, 1, WARNING, cause, "make some soft, or limit them to paths"))
    return faults
