"""Memories: typed statements with their source, evidence and history."""
