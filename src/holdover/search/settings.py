"""Configuration of search and of what is recalled unasked."""

from holdover.store.config import Switch, Text

AT_PROMPT = Switch("inject.recollections", True, "Add the past decision that a prompt needs.")
AT_EDIT = Switch("inject.file_memories", True, "Add what is known of a file at its first edit.")
COMMITS = Switch("search.commits", True, "Index the repository's commit messages.")
MODEL = Text(
    "search.model",
    "Xenova/all-MiniLM-L6-v2",
    "The sentence model: a name on Hugging Face, a folder, or '' for none.",
)
