"""Configuration of how much is injected."""

from holdover.store.config import Count, Switch

RESTORE = Switch("inject.restore", True, "Restore the working state after a compaction.")

RESTORE_BUDGET = Count("budget.restore", 2000, "Tokens after a compaction.", shared=True)
START_BUDGET = Count("budget.start", 1500, "Tokens when a session or subagent starts.", shared=True)
PROMPT_BUDGET = Count("budget.prompt", 1500, "Tokens with a prompt.", shared=True)
TOOL_BUDGET = Count("budget.tool", 600, "Tokens with a tool call.", shared=True)
