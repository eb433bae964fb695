"""Whether the user has trusted our hooks. Codex skips the others without a word."""

from __future__ import annotations

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from holdover.hosts.calls import objects
from holdover.hosts.json_settings import is_ours
from holdover.hosts.payloads import table


def untrusted_events(path: Path, settings: dict[str, Any], config: dict[str, Any]) -> list[str]:
    """The events whose hook of ours was never trusted, has changed since, or is switched off."""
    grants = table(table(config, "hooks"), "state")
    untrusted = []
    for event, groups in table(settings, "hooks").items():
        name = re.sub(r"(?<=.)(?=[A-Z])", "_", event).lower()
        for place, group in enumerate(objects(groups)):
            for index, hook in enumerate(objects(group.get("hooks"))):
                keys = (f"{file}:{name}:{place}:{index}" for file in (path, _real_place(path)))
                grant = next((table(grants, key) for key in keys if key in grants), {})
                is_trusted = grant.get("trusted_hash") == _fingerprint(name, group, hook)
                if is_ours(hook) and not (is_trusted and grant.get("enabled", True)):
                    untrusted.append(event)
    return untrusted


def _real_place(path: Path) -> Path:
    return path.parent.resolve() / path.name


def _fingerprint(event: str, group: dict[str, Any], hook: dict[str, Any]) -> str:
    """The hash that Codex stores when the user trusts a hook. It is compared, never written."""
    identity = {**group, "event_name": event, "hooks": [{"async": False, **hook}]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode(errors='replace')).hexdigest()}"
