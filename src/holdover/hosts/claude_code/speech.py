"""Telling the person's words from what Claude Code writes in the person's name."""

from __future__ import annotations

_HOST_OPENINGS = (
    *("<command-", "<local-command-", "<bash-", "<task-notification", "<teammate-message"),
    *("<user-prompt-submit-hook", "<session-start-hook", "<agent-notification", "<tick"),
    *("<channel ", "[Request interrupted", "Caveat: The messages below", "Stop hook feedback:"),
    "This session is being continued from a previous conversation",
)
# The host puts these before or after typed text, in the same message.
_WRAPPERS = ("system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics")
# These steer the host, and ask nothing of the agent.
_BUILT_IN = {
    *("/add-dir", "/agents", "/autocompact", "/branch", "/clear", "/compact", "/config"),
    *("/context", "/copy", "/cost", "/doctor", "/effort", "/exit", "/export", "/fast", "/help"),
    *("/hooks", "/ide", "/login", "/logout", "/mcp", "/memory", "/model", "/permissions"),
    *("/plugin", "/quit", "/rename", "/resume", "/rewind", "/skills", "/status", "/tasks"),
    *("/theme", "/usage"),
}


def typed_words(text: str) -> str:
    """What the person typed, a slash command as `/name arguments`; '' if the host wrote it all."""
    text = text.strip()
    for tag in _WRAPPERS:
        opening, closing = f"<{tag}>", f"</{tag}>"
        while text.startswith(opening) and closing in text:
            text = text.partition(closing)[2].strip()
        while text.endswith(closing) and opening in text:
            text = text.rpartition(opening)[0].strip()
    if text.startswith("<command-"):
        name = "/" + between(text, "command-name").lstrip("/")
        is_request = name not in _BUILT_IN and name != "/"
        return f"{name} {between(text, 'command-args')}".strip() if is_request else ""
    return "" if text.startswith(_HOST_OPENINGS) else text


def between(text: str, tag: str) -> str:
    """The content of an element, or '' if there is none."""
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].strip()
