"""Holdover's own export: versioned JSON Lines, written and read back."""
