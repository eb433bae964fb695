"""The working state as items for the packer: what the agent reads after a compaction."""
