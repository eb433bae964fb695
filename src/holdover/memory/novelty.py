"""Leaving out the memories that the agent has from elsewhere."""

from holdover.hook_context import HookContext
from holdover.memory.model import Memory


class NoveltyFilter:
    """Drops what the host loads by itself, and what the hook is offering in other ways."""

    def __init__(self, ctx: HookContext) -> None:
        texts = [
            ctx.host.split_loaded(path)[0] for path in ctx.host.loaded_files(ctx.workspace.root)
        ]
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


def _flat(text: str) -> str:
    for mark in "*`.,!\ufeff":
        text = text.replace(mark, " ")
    return f" {' '.join(text.casefold().split())} "
