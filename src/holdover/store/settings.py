"""Every configuration key."""

from typing import Any

from holdover.store.config import Config, Count, Setting, Share, Switch, Text, Texts

INJECT_RESTORE = Switch("inject.restore", True, "Restore the working state after a compaction.")

BUDGET_RESTORE = Count("budget.restore", 2000, "Tokens after a compaction.", shared=True)
BUDGET_START = Count("budget.start", 1500, "Tokens when a session or subagent starts.", shared=True)
BUDGET_PROMPT = Count("budget.prompt", 1500, "Tokens with a prompt.", shared=True)
BUDGET_TOOL = Count("budget.tool", 600, "Tokens with a tool call.", shared=True)

INJECT_LAWS = Switch(
    "inject.laws", True, "Tell the agent the constitution. Checks apply either way."
)

INJECT_SKILLS = Switch("inject.skills", True, "Load and suggest skills.")
ROUTING_SUGGEST_FROM = Share(
    "routing.suggest_from", 0.6, "The confidence from which a skill is suggested.", shared=True
)
ROUTING_LOAD_ABOVE = Share(
    "routing.load_above", 0.85, "The confidence above which a skill is loaded.", shared=True
)
ROUTING_MAX_SKILLS = Count(
    "routing.max_skills", 3, "The most skills named for one prompt.", shared=True
)

INJECT_HANDOFFS = Switch("inject.handoffs", True, "Offer and resume an earlier session's work.")
INJECT_HANDOFF_REMINDER = Switch(
    "inject.handoff_reminder", False, "Suggest `save_handoff` when all todos are done."
)
INJECT_LEDGER = Switch("inject.ledger", True, "Restore the active ledger after a compaction.")
INJECT_MEMORY_FILES = Switch(
    "inject.memory_files", True, "Add a MEMORY.md that the host does not load."
)
INJECT_DIGESTS = Switch(
    "inject.digests", True, "Add the last 24 hours to restores. If written as true, to briefs too."
)
INJECT_CLAIMS = Switch(
    "inject.claims", True, "Ask subagents to mark claims, and report false marks."
)

ARTIFACTS_FOLDERS = Texts(
    "artifacts.folders", [], "More folders of handoffs, ledgers, plans and notes."
)

WARNING_TIERS = {
    "info": Share("warnings.info", 0.5, "Share of the compaction point for the first tier."),
    "warning": Share("warnings.warning", 0.7, "Share of the compaction point for the second."),
    "critical": Share("warnings.critical", 0.85, "Share of the compaction point for the third."),
}
WARNINGS_ENABLED = Texts(
    "warnings.enabled", ["critical"], "Which of info, warning and critical to show."
)
WARNINGS_COMPACTION_POINT = Count(
    "warnings.compaction_point", 0, "Tokens at which the host compacts; 0 finds it out."
)

# A repository may set none of the sync keys.
SYNC_URL = Text("sync.url", "", "The PostgreSQL server; `sync init` and `sync join` set it.")
SYNC_PERSONAL = Switch(
    "sync.personal", False, "Sync unshared memories too, among your own machines."
)
SYNC_BACKGROUND = Switch("sync.background", False, "Sync briefly when a session starts and ends.")

JOURNAL_EXCLUDE = Texts(
    "journal.exclude",
    [],
    "Holdover is off for sessions that start in these folders. Globs and variables work.",
)

PROMOTION_NOTICE = Switch(
    "promotion.notice", True, "Say at a session's start that candidates are waiting."
)

INJECT_BRIEF = Switch(
    "inject.brief", True, "Begin a session with preferences and the best memories."
)
INJECT_RESTORE_MEMORIES = Switch(
    "inject.restore_memories", True, "Add preferences and relevant decisions to a restore."
)
INJECT_PITFALLS = Switch(
    "inject.pitfalls", True, "Warn of commands that keep failing, and give the cure with a failure."
)
MEMORY_FROM_PROMPTS = Switch(
    "memory.from_prompts", True, 'Save what follows "remember that" and the like.'
)
MEMORY_FROM_PATTERNS = Switch(
    "memory.from_patterns", True, "Find pitfalls and open work in the journal."
)

RETENTION_MEMORY_DAYS = Count(
    "retention.memory_days", 90, "Days that an unused automatic memory lasts; 0: for ever."
)
RETENTION_OPEN_THREAD_DAYS = Count(
    "retention.open_thread_days", 14, "Days that work left open is brought up; 0: for ever."
)
RETENTION_TOOL_OUTPUT_DAYS = Count(
    "retention.tool_output_days", 30, "Days that excerpts of tool output last; 0: for ever."
)

INJECT_RECOLLECTIONS = Switch(
    "inject.recollections",
    True,
    "Add the past decision that a session's task needs. If written as true, at every prompt.",
)
INJECT_FILE_MEMORIES = Switch(
    "inject.file_memories",
    True,
    "Add a file's memories at its first edit. If written as true, its history too.",
)
SEARCH_COMMITS = Switch("search.commits", True, "Index the repository's commit messages.")
SEARCH_MODEL = Text(
    "search.model",
    "Xenova/all-MiniLM-L6-v2",
    "The sentence model: a name on Hugging Face, a folder, or '' for none.",
)


# A repository may set none of the learning keys.
LEARN_AUTOMATIC = Switch("learn.automatic", False, "Send idle sessions' messages to the model.")
LEARN_AGENT = Text("learn.agent", "", "The agent to ask: claude-code, codex, gemini or opencode.")
LEARN_MODEL = Text("learn.model", "", "That agent's model; '' for a small one.")
LEARN_COMMAND = Text("learn.command", "", "Ask this instead: prompt on stdin, answer on stdout.")
LEARN_DAILY_TOKENS = Count("learn.daily_tokens", 100_000, "The most that automatic learning sends.")
LEARN_BATCH_TOKENS = Count("learn.batch_tokens", 24_000, "Tokens of messages in one prompt.")
LEARN_TIMEOUT = Count("learn.timeout", 300, "Seconds to wait for one answer; 0: for ever.")
INJECT_LESSONS = Switch("inject.lessons", True, "Give the agent what you have taught.")


def all_settings() -> list[Setting[Any]]:
    """The keys in this module, sorted."""
    values = [*globals().values(), *WARNING_TIERS.values()]
    return sorted((one for one in values if isinstance(one, Setting)), key=lambda one: one.key)


def ignored_keys(config: Config) -> list[str]:
    """A line for each configured key that has no effect."""
    known = {setting.key: setting for setting in all_settings()}
    lines = []
    for path, values in (
        (config.user_path, config.user),
        (config.repository_path, config.repository),
    ):
        for key, value in values.items():
            if key not in known:
                lines.append(f"{path}: {key} is not a known key")
            elif not known[key].accepts(value):
                lines.append(f"{path}: {key} must be {known[key].expected}")
            elif values is config.repository and not known[key].shared:
                lines.append(f"{path}: a repository may not set {key}")
    return lines
