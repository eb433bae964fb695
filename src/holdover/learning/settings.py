"""Configuration of what the user is told about promotion."""

from holdover.store.config import Switch

NOTICE = Switch("promotion.notice", True, "Say at a session's start that candidates are waiting.")
