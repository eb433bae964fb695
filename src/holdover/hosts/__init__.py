"""One folder a host: its payloads, replies, transcripts and installation."""
