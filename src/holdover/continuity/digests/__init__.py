"""Hourly digests, derived from the journal when they are asked for."""
