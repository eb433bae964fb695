"""The MCP tools. Each one costs every user context, so they are few and tersely described."""

from typing import Literal

from holdover.constitution import show as constitution
from holdover.context.assemble import DEFAULT_BUDGET, assemble
from holdover.handoffs import file_index, refresh
from holdover.handoffs.resume import resume_on_request
from holdover.handoffs.save import save
from holdover.handoffs.schema import Outcome, State
from holdover.ingest import backfill
from holdover.lessons import study
from holdover.maintenance import forget as forgetting
from holdover.mcp.calls import Call, Tool
from holdover.mcp.pages import fenced
from holdover.memory import remember as remembering
from holdover.memory.model import AGENT
from holdover.pipeline.show import find_entry, render_entry
from holdover.promotion import promote
from holdover.promotion.render import render_candidates
from holdover.recall import search
from holdover.recall.render import describe_hits
from holdover.skills import history
from holdover.skills.library import SkillLibrary
from holdover.store.errors import HoldoverError
from holdover.store.ids import short

MemoryType = Literal[
    "ARCHITECTURAL_DECISION",
    "CODEBASE_PATTERN",
    "WORKING_SOLUTION",
    "ERROR_FIX",
    "FAILED_APPROACH",
    "USER_PREFERENCE",
    "OPEN_THREAD",
]


def run_compactor(call: Call, dry_run: bool = True, since_days: int = 7) -> str:
    """List lessons that recurred across sessions. dry_run=false makes proven ones soft rules."""
    workspace = call.workspace
    search.read_open_transcripts(workspace)
    if dry_run:
        return render_candidates(promote.review(workspace, since_days), since_days)
    return render_candidates(promote.promote(workspace, AGENT, since_days), since_days)


def load_constitution(
    call: Call,
    project_id: str | None = None,
    mode: Literal["minimal", "compact", "full"] = "compact",
) -> str:
    """The project's laws, constraints and patterns. Omit project_id for this project's."""
    loaded = constitution.load_constitution(call.workspace, project_id, mode)
    return "\n\n".join([loaded.text, *loaded.warnings])


def assemble_context(
    call: Call, task: str, project_id: str | None = None, budget_tokens: int = DEFAULT_BUDGET
) -> str:
    """The laws, skills, working state and memories that a task needs, within a token budget."""
    context = assemble(
        call.workspace, task, budget=budget_tokens, project_id=project_id, thread=call.thread
    )
    return context.text if context.items else "Nothing is known that bears on this task."


def save_handoff(
    call: Call,
    task_summary: str | None = None,
    current_state: State | None = None,
    next_steps: list[str] | None = None,
    key_decisions: list[str] | None = None,
    blockers: list[str] | None = None,
    outcome: Outcome | None = None,
    topic: str | None = None,
    tags: list[str] | None = None,
    notes: str | None = None,
) -> str:
    """Improve this session's handoff. Files, commits and test results are recorded already."""
    given = {name: value for name, value in locals().items() if name != "call"}
    if call.agent:
        raise HoldoverError("A subagent has no handoff; put this into your report instead")
    return f"Saved the handoff [{short(save(call.workspace, call.thread, given).id)}]."


def resume_handoff(call: Call, id: str = "") -> str:
    """Go on with an earlier session's work: its goal, next steps, the user's instructions."""
    file_index.refresh_files(call.workspace)
    refresh.refresh_handoffs(call.workspace)
    return resume_on_request(call.workspace, id, call.thread)[1]


def remember(
    call: Call,
    content: str,
    type: MemoryType | None = None,
    context: str = "",
    tags: tuple[str, ...] = (),
    files: tuple[str, ...] = (),
    scope: Literal["project", "user"] | None = None,
    supersedes: str = "",
    quote: str = "",
) -> str:
    """Save one self-contained statement for later sessions, with the files that it is about.
    supersedes: the id of a memory that it corrects. scope user: for all projects.
    quote: the user's exact words that taught it."""
    if quote:
        call.read_transcript()
        proposal = study.quoted_proposal(
            content, quote, type, context, supersedes, scope=scope, tags=tags, files=files
        )
        return remembering.describe_saved(study.learn_from_quote(call.workspace, proposal))
    saved = remembering.remember(
        call.workspace, content, AGENT, thread=call.thread, type=type, scope=scope,
        context=context, tags=tags, files=files, supersedes=supersedes,
    )  # fmt: skip
    return remembering.describe_saved(saved)


def learn(call: Call, answer: str = "") -> str:
    """Only if the user asks: get a batch of their past messages to find lessons in, then call
    again with your JSON answer."""
    call.read_transcript()
    done = f"{study.take_answer(call.workspace, answer)}\n\n" if answer else ""
    if not answer:
        backfill.index(call.workspace, lambda line: None)
    if not (prompt := study.hand_out(call.workspace)):
        return f"{done}No message is waiting to be studied."
    return f"{done}{prompt}\nThe batch ends here. Call `learn` with your JSON as `answer`."


def recall(
    call: Call,
    query: str,
    limit: int = 10,
    type: str = "",
    scope: Literal["project", "user"] | None = None,
    file: str = "",
    outcome: str = "",
    since: str = "",
    until: str = "",
) -> str:
    """Search memories, past conversations, commits and commands. type: memory, turn, commit,
    command, handoff, or a memory type. outcome: of a handoff. since, until: a date, or like 3d."""
    search.freshen(call.workspace)
    hits = search.recall(
        call.workspace, query, limit=limit, types=[type] if type else (), scope=scope, file=file,
        outcome=outcome, since=since, until=until, episodes=True,
    )  # fmt: skip
    return fenced(describe_hits(hits)) if hits else "Nothing found."


def show(call: Call, id: str) -> str:
    """The whole of anything with an [id], with its source and surroundings."""
    return fenced(render_entry(find_entry(call.workspace, id)))


def forget(call: Call, id: str, undo: bool = False) -> str:
    """Stop recalling a memory that you or Holdover saved; undo brings it back."""
    change = forgetting.undo if undo else forgetting.forget_entry
    return change(call.workspace, find_entry(call.workspace, id), AGENT)


def load_skill(call: Call, name: str, mode: Literal["minimal", "compact", "full"] = "full") -> str:
    """A skill's instructions, by its name."""
    with SkillLibrary(call.workspace) as library:
        skill = library.get(name, for_agent=True)
        text = library.render(skill, mode)
    # Not every host shows its MCP calls to a hook.
    if mode != "minimal" and call.thread:
        history.note(call.thread, history.LOADED, skill.name)
    return text


TOOLS = [
    Tool(run_compactor),
    Tool(load_constitution, read_only=True),
    Tool(assemble_context, read_only=True),
    Tool(save_handoff),
    Tool(resume_handoff, repeatable=True),
    Tool(remember),
    Tool(recall, read_only=True),
    Tool(show, read_only=True),
    Tool(forget),
    Tool(learn),
    Tool(load_skill, read_only=True),
]
