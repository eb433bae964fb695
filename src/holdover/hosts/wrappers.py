"""Removing what hosts and front ends put around a prompt: context, notes and attachments.

They use elements that are not HTML. Names differ between front ends, so an element is known by
its place in the message and by the words in its name. People write markup too, so an element
with no sign of a machine stays.
"""

import re

_OPENING = r"<([A-Za-z][\w-]{0,60})(\s[^<>]{0,2000})?>"
_MOST_ELEMENTS = 200
_READ = 300  # characters of an element
_OF_A_MACHINE = {
    *("system", "ide", "editor", "environment", "workspace", "reminder", "attachment"),
    *("attachments", "attached", "metadata", "selection"),
}
# People use these in names too, so what the element says decides.
_OF_EITHER = {
    *("file", "files", "app", "session", "context", "info", "status", "state", "current", "open"),
    *("active", "additional", "project", "repo", "git", "terminal", "tool", "tools", "agent"),
    *("event", "activity", "hook", "memory", "mode", "skill", "skills", "plugins", "internal"),
    *("selected", "uploaded", "diagnostics", "runtime", "platform", "host", "client", "browser"),
}
_FIRST_PERSON = r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur)\b"
_BRIEFING = r"\b(?:[Tt]he user|You(?: are|'re) (?:\w+ing|in|inside))\b"
_OF_A_PERSON = {
    *("pasted", "paste", "rule", "rules", "requirements", "constraints", "criteria", "goal"),
    *("task", "example", "examples", "format", "log", "logs", "error", "code"),
    *("story", "spec", "notes", "tests", "style"),
}
_SPEECH = {"query", "request", "message", "prompt", "input", "question"}
# These hold a file's text, which may hold their closing tag.
_VERBATIM = {"selection", "selected"}
# A list of attachments, or a front end's notes, and then a heading for the request.
_REQUEST_HEADING = r"(?mi)^#+ (?:my|user(?:'s)?) (?:request|message|prompt)\b[^\n:]{0,30}:\s*$"
_ATTACHMENTS = (
    r"(?i)[#\[ ]*(?:attached (?:files?|images?)|attachments|files (?:attached|mentioned)"
    r"|the user has attached)\b[^\n]{0,80}\n+"
    r"(?:[-*#\d. ]*(?:(?:~?/|\w:\\)[^\n]*|[^\s/\\]*[/\\]\S*(?: \(.*\))?\r?)(?:\n|\Z))+"
)


def without_wrappers(text: str) -> str:
    """The words inside and between a message's wrappers."""
    for _ in range(_MOST_ELEMENTS):
        before, text = text, _without_last(_without_first(text.strip()).strip())
        if text == before:
            break
    return text


def between(text: str, tag: str) -> str:
    """The content of an element, or '' if there is none."""
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].strip()


def opens_with_subject(text: str) -> bool:
    """Whether a message opens with a tag that a sentence is about: "<tab-bar> is too wide"."""
    if not text.startswith("<") or not (opening := re.match(_OPENING, text)):
        return False
    _, closed, after = text.partition(f"</{opening[1]}>")
    rest = after if closed else text[opening.end() :]
    is_short = "\n" not in text[: len(text) - len(rest)]
    is_hosts = "system" in opening[1] or opening[1].startswith("ide_")
    return is_short and not is_hosts and rest[:1] == " " and rest[1:2].islower()


def _without_first(text: str) -> str:
    if "ttach" in text[:40] and (listed := re.match(_ATTACHMENTS, text)):
        return text[listed.end() :]
    is_context = text.startswith(("# Context from ", "# Files "))
    if is_context and len(parts := re.split(_REQUEST_HEADING, text)) > 1:
        return str(parts[-1])
    opening = re.match(_OPENING, text) if text.startswith("<") else None
    if not opening:
        return text
    name, closing = opening[1], f"</{opening[1]}>"
    if opening[0].endswith("/>"):
        rest = text[opening.end() :]
        return rest if rest[:1] in "\r\n<" and _is_wrapper(name, "", stands_alone=False) else text
    if opens_with_subject(text):
        return text
    end = _end_of(text, name)
    if end < 0:
        return text
    inside, rest = text[opening.end() : end], text[end + len(closing) :]
    if _holds_speech(name):
        return inside + rest
    return rest if _is_wrapper(name, inside, stands_alone=rest[:1] in "\r\n<") else text


def _without_last(text: str) -> str:
    name = text[-64:].rpartition("</")[2].removesuffix(">") if text.endswith(">") else ""
    start = max(text.rfind(f"<{name}>"), text.rfind(f"<{name} ")) if name else -1
    if start <= 0 or not text.endswith(f"</{name}>"):
        return text
    if _VERBATIM & _words(name):
        start = text.find(f"<{name}")
    before = text[:start]
    if _holds_speech(name) and before.endswith("\n"):
        return before + text[start:].partition(">")[2].removesuffix(f"</{name}>")
    # After a colon it is something that the person shows.
    stands_alone = before.endswith("\n") and not before.rstrip().endswith((":", "?"))
    return before if _is_wrapper(name, text[start:], stands_alone=stands_alone) else text


def _end_of(text: str, name: str) -> int:
    """The last closing tag before the next such element, so that none inside ends it early."""
    closing = f"</{name}>"
    following = -1 if _VERBATIM & _words(name) else text.find(f"<{name}", text.find(closing))
    return text.rfind(closing, 0, len(text) if following < 0 else following)


def _words(name: str) -> set[str]:
    return set(re.sub(r"(?<=[a-z])(?=[A-Z])|[-_]", " ", name).lower().split())


def _holds_speech(name: str) -> bool:
    words = _words(name)
    return bool(words & _SPEECH and words & {"user", "human"})


def _is_wrapper(name: str, content: str, *, stands_alone: bool) -> bool:
    words = _words(name)
    if name[:1].isupper() and name.isalnum() and not name.isupper():  # a component, as in JSX
        return False
    if words & _OF_A_MACHINE:
        return stands_alone or len(words) > 1
    if not stands_alone or len(words) < 2 or words & (_OF_A_PERSON | _SPEECH):
        return False
    if re.search(_BRIEFING, content[:_READ]):
        return True
    return bool(words & _OF_EITHER) and not re.search(_FIRST_PERSON, content[:_READ])
