"""Finding text: analysis, the index and ranking."""
