"""Text tools: terms, similarity, rule detection, dates and shell parsing."""
