"""A local memory for AI coding agents."""
