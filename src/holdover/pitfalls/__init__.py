"""Pitfalls: commands that keep failing in one way, and what worked instead."""
