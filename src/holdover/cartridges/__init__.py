"""What people write for their agents: constitutions, skills and routing rules."""
