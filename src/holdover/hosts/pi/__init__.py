"""pi, and OpenClaw, which is built on it."""
