"""Promoting what the user repeats into laws, patterns and skills."""
