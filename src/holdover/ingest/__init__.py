"""Transcripts, git history and files, into the stores."""
