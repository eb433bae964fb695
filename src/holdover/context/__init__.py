"""Assembling text for a task, and delivering a hook's text within its budget."""
