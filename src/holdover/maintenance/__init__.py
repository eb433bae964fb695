"""Retention, forgetting, purging, repair and health checks."""
