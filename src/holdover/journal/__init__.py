"""A host-neutral record of sessions, and what its events prove."""
