"""Editors that also run the hooks in other hosts' settings."""

from holdover.hosts.payloads import JsonObject, field


def is_from_editor(payload: JsonObject) -> bool:
    """Whether Cursor or VS Code sent a payload. Either would be misread as the host's own."""
    is_vs_code = (
        "hookEventName" in payload
        or "github.copilot-chat" in field(payload, "transcript_path").lower()
    )
    return is_vs_code or "cursor_version" in payload
