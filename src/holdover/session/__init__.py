"""A session's working state, and restoring it after a compaction."""
