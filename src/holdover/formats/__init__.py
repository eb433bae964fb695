"""Reading the files and running the patterns that people write, within limits."""
