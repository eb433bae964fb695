"""Learning from use: what helped, and what has been said often enough to become a rule."""
