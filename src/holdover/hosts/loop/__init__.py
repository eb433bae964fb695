"""A program's own agent loop: lists of messages in the style of OpenAI or Anthropic."""
