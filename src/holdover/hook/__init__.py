"""The process that hosts run."""
