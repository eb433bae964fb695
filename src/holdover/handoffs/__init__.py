"""Handoffs, ledgers, plans and notes: what one session leaves for the next."""
