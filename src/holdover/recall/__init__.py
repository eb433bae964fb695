"""Recalling past decisions, on request and unasked."""
