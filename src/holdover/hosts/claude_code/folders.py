"""What Claude Code keeps on disk, and where.

It loads the first 200 lines of its MEMORY.md, up to 25,000 characters. `autoMemoryDirectory` is
followed in the user's own settings, but not in a repository's shared ones.
"""

import json
import os
from typing import Any

from holdover.hosts.base import Transcript
from holdover.hosts.payloads import field, table
from holdover.hosts.transcript_files import first_records
from holdover.store.files import names_in
from holdover.store.repository import Checkout

_MEMORY_LINES, _MEMORY_LENGTH = 200, 25_000  # what it loads of MEMORY.md
_LONGEST_SLUG = 200


def config_folder() -> str:
    """The folder of the user's settings, skills and transcripts."""
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser(os.path.join("~", ".claude"))


def describe(path: str) -> Transcript | None:
    """Whose conversation a file holds, if it is a Claude Code transcript."""
    for record in first_records(path):
        if record.get("type") in ("user", "assistant") and isinstance(record.get("message"), dict):
            session = record.get("sessionId") or os.path.basename(path).removesuffix(".jsonl")
            agent = record.get("agentId", "") if record.get("isSidechain") else ""
            return Transcript(path, str(session), str(record.get("cwd", "")), str(agent))
    return None


def recorded_version(path: str) -> str:
    """The version that began a transcript."""
    return next(filter(None, (field(record, "version") for record in first_records(path))), "")


def skill_folders(root: str) -> list[tuple[str, str]]:
    """The project's, the user's and the enabled plugins' skill folders, with their prefixes."""
    user = config_folder()
    folders = [(os.path.join(base, "skills"), "") for base in (os.path.join(root, ".claude"), user)]
    installed = _load(user, "plugins", "installed_plugins.json").get("plugins")
    if not isinstance(installed, dict):
        return folders
    enabled = enabled_plugins(root)
    for plugin, copies in installed.items():
        for copy in copies if isinstance(copies, list) else [copies]:
            applies = isinstance(copy, dict) and copy.get("projectPath", root) == root
            if applies and plugin in enabled and copy.get("installPath"):
                prefix = plugin.partition("@")[0] + ":"
                folders += [(folder, prefix) for folder in _plugin_skill_folders(copy)]
    return folders


def enabled_plugins(root: str = "") -> set[str]:
    """The plugins, as `name@marketplace`, that the user's and the project's settings enable."""
    switches: dict[str, object] = {}
    for settings in _settings(root):
        switches |= table(settings, "enabledPlugins")
    return {plugin for plugin, is_on in switches.items() if is_on}


def loaded_files(root: str) -> list[str]:
    """The instruction and memory files that the host loads, of those that exist."""
    user = config_folder()
    own = [os.path.join(root, name) for name in ("CLAUDE.md", ".claude/CLAUDE.md")]
    files = [*filter(os.path.isfile, own)] or [os.path.join(root, "AGENTS.md")]
    files += [os.path.join(root, "CLAUDE.local.md"), os.path.join(user, "CLAUDE.md")]
    for rules in (os.path.join(root, ".claude", "rules"), os.path.join(user, "rules")):
        files += [os.path.join(rules, name) for name in names_in(rules)]
    if folder := memory_folder(root):
        files.append(os.path.join(folder, "MEMORY.md"))
    return [path for path in files if os.path.isfile(path)]


def loaded_length(path: str, text: str) -> int:
    """Of its memory the host loads only the first lines, and of any other file all."""
    if os.path.basename(path) != "MEMORY.md":
        return len(text)
    start = len(text) - len(text.lstrip())
    head = "\n".join(text[start:].split("\n")[:_MEMORY_LINES])
    if len(head) > _MEMORY_LENGTH:
        head = head[: _MEMORY_LENGTH + 1].rpartition("\n")[0] or head[:_MEMORY_LENGTH]
    return start + len(head)


def memory_folder(root: str) -> str:
    """Where the host keeps its own memory of a project; '' if that is switched off."""
    user, shared, local = _settings(root)
    is_off = os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "").lower() in ("1", "true")
    if is_off or (user | shared | local).get("autoMemoryEnabled") is False:
        return ""
    # Not from the shared settings, with which a cloned repository could name any folder.
    moved = os.path.expanduser(field(user | local, "autoMemoryDirectory").replace("\0", ""))
    if os.path.isabs(moved):
        return os.path.normpath(moved)
    checkout = Checkout(root)  # worktrees share the main one's
    main = checkout.place if checkout.git_dir != checkout.common_dir else root
    return os.path.join(config_folder(), "projects", _slug(main), "memory")


def _slug(path: str) -> str:
    """A project's folder name. The host counts UTF-16 units, and ends a long name in a hash."""
    raw = path.encode("utf-16-be", errors="replace")
    units = [int.from_bytes(raw[at : at + 2]) for at in range(0, len(raw), 2)]
    slug = "".join(chr(unit) if unit < 128 and chr(unit).isalnum() else "-" for unit in units)
    if len(slug) <= _LONGEST_SLUG:
        return slug
    number, digits = 0, ""
    for unit in units:
        number = (number * 31 + unit + 2**31) % 2**32 - 2**31
    number = abs(number)
    while number:
        number, digit = divmod(number, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{slug[:_LONGEST_SLUG]}-{digits}"


def _plugin_skill_folders(copy: dict[str, Any]) -> list[str]:
    """Each is a skill, or a folder of them. A manifest and a marketplace's entry can name more."""
    top, entry = os.path.normpath(field(copy, "installPath")), table(copy, "entryDeclarations")
    listed = _paths(entry.get("skills"))
    # Plugins that are the whole marketplace share its `skills`, and each has only those it lists.
    is_shared = listed and os.path.normpath(field(entry, "relativeSource") or "-") == "."
    named = _paths(_load(top, ".claude-plugin", "plugin.json").get("skills")) + listed
    named = named if is_shared else ["skills", *named]
    paths = [os.path.normpath(os.path.join(top, name)) for name in named]
    return [path for path in dict.fromkeys(paths) if (path + os.sep).startswith(top + os.sep)]


def _paths(value: object) -> list[str]:
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, str)]


def _settings(root: str) -> list[dict[str, Any]]:
    """The user's, the project's and the project's local settings. The later ones prevail."""
    own = [
        _load(root, ".claude", name) if root else {}
        for name in ("settings.json", "settings.local.json")
    ]
    return [_load(config_folder(), "settings.json"), *own]


def _load(*parts: str) -> dict[str, Any]:
    path = os.path.join(*parts)
    try:
        if not os.path.isfile(path):  # a repository could link it to a device that never ends
            return {}
        with open(path, "rb") as file:
            loaded = json.loads(file.read(5_000_000))
    except (OSError, ValueError, RecursionError):
        return {}
    return loaded if isinstance(loaded, dict) else {}
