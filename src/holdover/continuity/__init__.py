"""Working state, handoffs and digests, derived from the journal."""
