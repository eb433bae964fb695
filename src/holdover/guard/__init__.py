"""`Holdover.guard`: compaction recovery for a program's own agent loop."""
