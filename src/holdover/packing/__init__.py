"""Fitting text to a budget."""
