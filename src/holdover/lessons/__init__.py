"""Lessons: what a model finds that the user has taught, checked against their own words."""
