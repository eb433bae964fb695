"""What Claude Code keeps on disk, and where."""

import json
import os
from typing import Any

from holdover.hosts.base import Transcript
from holdover.hosts.transcript_files import first_records
from holdover.store.files import names_in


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
                folders.append((os.path.join(copy["installPath"], "skills"), prefix))
    return folders


def enabled_plugins(root: str = "") -> set[str]:
    """The plugins, as `name@marketplace`, that the user's and the project's settings enable."""
    files = [(config_folder(), "settings.json")]
    if root:
        files += [(root, ".claude/settings.json"), (root, ".claude/settings.local.json")]
    switches: dict[str, object] = {}
    for parts in files:
        if isinstance(found := _load(*parts).get("enabledPlugins"), dict):
            switches |= found
    return {plugin for plugin, is_on in switches.items() if is_on}


def loaded_files(root: str) -> list[str]:
    """The instruction and memory files that the host loads, of those that exist."""
    user = config_folder()
    own = [os.path.join(root, name) for name in ("CLAUDE.md", ".claude/CLAUDE.md")]
    files = [*filter(os.path.isfile, own)] or [os.path.join(root, "AGENTS.md")]
    files += [os.path.join(root, "CLAUDE.local.md"), os.path.join(user, "CLAUDE.md")]
    for rules in (os.path.join(root, ".claude", "rules"), os.path.join(user, "rules")):
        files += [os.path.join(rules, name) for name in names_in(rules)]
    if os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY") != "1":
        files.append(os.path.join(memory_folder(root), "MEMORY.md"))
    return [path for path in files if os.path.isfile(path)]


def memory_folder(root: str) -> str:
    """Where the host keeps its own memory of a project."""
    slug = "".join(c if c.isascii() and c.isalnum() else "-" for c in root)
    return os.path.join(config_folder(), "projects", slug, "memory")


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
