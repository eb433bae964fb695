"""Cursor, from its documentation: no test runs it."""
