"""Configuration of routing."""

from holdover.store.config import Count, Share, Switch

INJECT = Switch("inject.skills", True, "Load and suggest skills.")
SUGGEST_FROM = Share(
    "routing.suggest_from", 0.6, "The confidence from which a skill is suggested.", shared=True
)
LOAD_ABOVE = Share(
    "routing.load_above", 0.85, "The confidence above which a skill is loaded.", shared=True
)
MAX_SKILLS = Count("routing.max_skills", 3, "The most skills named for one prompt.", shared=True)
