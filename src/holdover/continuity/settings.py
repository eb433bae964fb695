"""Configuration of continuity between sessions."""

from holdover.store.config import Count, Share, Switch, Texts

HANDOFFS = Switch("inject.handoffs", True, "Offer and resume an earlier session's work.")
REMINDER = Switch(
    "inject.handoff_reminder", True, "Suggest `save_handoff` when all todos are done."
)
LEDGER = Switch("inject.ledger", True, "Restore the active ledger after a compaction.")
MEMORY_FILES = Switch("inject.memory_files", True, "Add a MEMORY.md that the host does not load.")
DIGESTS = Switch("inject.digests", True, "Add the last 24 hours' digests to briefs and restores.")
CLAIMS = Switch("inject.claims", True, "Ask subagents to mark claims, and report false marks.")

STILL_OF_INTEREST = 14 * 24 * 3600  # seconds for which a handoff is offered unasked

FOLDERS = Texts("artifacts.folders", [], "More folders of handoffs, ledgers, plans and notes.")

TIERS = {
    "info": Share("warnings.info", 0.5, "Share of the compaction point for the first tier."),
    "warning": Share("warnings.warning", 0.7, "Share of the compaction point for the second."),
    "critical": Share("warnings.critical", 0.85, "Share of the compaction point for the third."),
}
TIERS_ON = Texts("warnings.enabled", ["critical"], "Which of info, warning and critical to show.")
COMPACTION_POINT = Count(
    "warnings.compaction_point", 0, "Tokens at which the host compacts; 0 finds it out."
)
