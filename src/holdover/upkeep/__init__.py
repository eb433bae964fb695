"""Retention, purge and repair."""
