"""Handoffs: what a session leaves for the next one."""
