"""Text tools: terms, word lists, sentences, similarity, rule detection, dates and shell parsing."""
