"""Exchanging memories and shared handoffs through a PostgreSQL server."""
