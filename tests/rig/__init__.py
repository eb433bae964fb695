"""Runs the real agent hosts against a scripted model on loopback."""
