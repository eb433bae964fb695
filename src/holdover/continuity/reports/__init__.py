"""Agents' reports: their shapes, and the evidence for their claims."""
