"""Sharing memories and handoffs through a PostgreSQL server."""
