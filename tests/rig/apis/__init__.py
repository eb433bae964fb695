"""Just enough of each vendor's API for its host to run."""
