"""Configuration of constitutions."""

from holdover.store.config import Switch

INJECT = Switch("inject.laws", True, "Tell the agent the constitution. Checks apply either way.")
