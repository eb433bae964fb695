"""Leaving out the memories that the agent has from elsewhere."""

from holdover.hook_context import HookContext
from holdover.memory.model import Memory

_LONGEST_LOADED = 200_000  # characters read of one of the host's own files


class NoveltyFilter:
    """Drops what the host loads by itself, and what the hook is offering in other ways."""

    def __init__(self, ctx: HookContext) -> None:
        texts = [_read(path) for path in ctx.host.loaded_files(ctx.workspace.root)]
        self.known = _flat(" ".join(texts + [item.renderings[0] for item in ctx.items]))
        # A resumed session still holds what was said in it.
        self.session = "" if ctx.restoring else ctx.event.session

    def __call__(self, memories: list[Memory]) -> list[Memory]:
        return [
            memory
            for memory in memories
            if f" {_flat(memory.content).strip()} " not in self.known
            and not (self.session and memory.session == self.session)
        ]


def _read(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read(_LONGEST_LOADED)
    except OSError:
        return ""


def _flat(text: str) -> str:
    for mark in "*`.,!\ufeff":
        text = text.replace(mark, " ")
    return f" {' '.join(text.casefold().split())} "
