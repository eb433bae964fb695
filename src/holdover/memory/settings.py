"""Configuration of what is learned, how long it is kept, and what is said unasked."""

from holdover.store.config import Count, Switch

BRIEF = Switch("inject.brief", True, "Begin a session with preferences and the best memories.")
IN_RESTORE = Switch(
    "inject.restore_memories", True, "Add preferences and relevant decisions to a restore."
)
FROM_PROMPTS = Switch(
    "memory.from_prompts", True, 'Save what follows "remember that" and the like.'
)
FROM_PATTERNS = Switch(
    "memory.from_patterns", True, "Save fixes, dropped approaches and open work from the journal."
)

MEMORY_DAYS = Count(
    "retention.memory_days", 90, "Days that an unused automatic memory lasts; 0: for ever."
)
OPEN_THREAD_DAYS = Count(
    "retention.open_thread_days", 14, "Days that work left open is brought up; 0: for ever."
)
OUTPUT_DAYS = Count(
    "retention.tool_output_days", 30, "Days that excerpts of tool output last; 0: for ever."
)
