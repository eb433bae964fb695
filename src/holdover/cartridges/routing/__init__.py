"""Routing: which skills a prompt or an edit calls for, and how surely."""
