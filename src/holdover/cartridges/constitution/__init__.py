"""Constitutions: the laws, constraints and patterns of a project."""
