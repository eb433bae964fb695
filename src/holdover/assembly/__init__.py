"""What to inject, and when."""
