"""Which tables hold nothing of their own."""

# These are rebuilt from the others, from git and from files, or matter only for minutes.
DERIVED = (
    *("documents", "document_groups", "document_terms", "document_files", "vocabulary", "vectors"),
    *("questions", "indexed_commits", "changed_events", "index_state", "artifacts", "gleanings"),
)
