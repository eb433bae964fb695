"""Files in which people and other tools keep the state of work."""
