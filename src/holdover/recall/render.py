"""Wording a hit."""

from holdover.packing.items import clip
from holdover.search.documents import COMMIT, MEMORY, TURN
from holdover.search.filters import USER
from holdover.search.query import Hit, Part
from holdover.store.ids import short
from holdover.text.pasted import marked_excerpt

_LONGEST_TITLE = 120
_WHOLE = 5


def describe_hits(hits: list[Hit]) -> str:
    """The first few with their episodes, and the others with the part that matched."""
    return "\n".join(_describe(hit, whole=place < _WHOLE) for place, hit in enumerate(hits))


def _describe(hit: Hit, *, whole: bool) -> str:
    title = "" if hit.text.startswith(hit.title) else f" ({clip(hit.title, _LONGEST_TITLE)})"
    words = marked_excerpt(hit.excerpt, hit.text) if hit.type == "user" else hit.excerpt
    lines = [_line(hit, part) for part in hit.episode if whole or hit.kind != TURN] or [
        words + title
    ]
    return "\n  ".join([heading_of(hit), *lines])


def heading_of(hit: Hit) -> str:
    """Its id, its date, how far it can be trusted, and whose it is."""
    about = [f"{hit.time.astimezone():%Y-%m-%d}", hit.marker, _source(hit)]
    about += ["(all projects)"] if hit.scope == USER else []
    about += [f"(seems overturned by [{short(hit.overturned_by)}])"] * bool(hit.overturned_by)
    return f"[{short(hit.id)}] {' '.join(' '.join(about).split())}"


def _line(hit: Hit, part: Part) -> str:
    name = part.id[:13] if part.role == "session" else short(part.id)
    reference = "" if part.id in ("", hit.id) else f" [{name}]"
    return f"{part.role.capitalize()}{reference}: {part.text}"


def _source(hit: Hit) -> str:
    if hit.kind == MEMORY:
        return f"{hit.type} by {hit.speaker}"
    if hit.kind == COMMIT:
        return f"commit {hit.tags[0]} by {hit.speaker}"
    if hit.kind == TURN and len(hit.episode) > 1 and hit.type != "subagent":
        return "conversation"
    return (hit.speaker or hit.type) if hit.kind == TURN else hit.kind
