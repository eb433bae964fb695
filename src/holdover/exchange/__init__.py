"""Data in and out: other tools' stores, exports, and the team store."""
