"""Telling the person's words from what Gemini CLI writes in the person's name."""

from __future__ import annotations

SNAPSHOT = "<state_snapshot>"
_HOST_OPENINGS = (
    "<session_context>",
    "System: Please continue.",
    "System: Potential loop detected",
    "Here is the user's editor context as a JSON object",
    "Here is a summary of changes in the user's editor context",
    "I ran the following shell command:",
)
_ATTACHED_FILES = "--- Content from referenced files ---"


def typed_words(text: str) -> str:
    """What the person typed; '' if the host wrote it all."""
    text = without_hook_text(text).partition(_ATTACHED_FILES)[0].strip()
    return "" if text.startswith(_HOST_OPENINGS) else text


def without_hook_text(text: str) -> str:
    """A prompt or an output without what hooks added. The host escapes any tag inside that."""
    while True:
        head, closed, tail = text.rpartition("</hook_context>")
        before, opened, _ = head.rpartition("<hook_context>")
        if not (opened and closed):
            return text
        text = before + tail
