"""The SQLite file: the host's tables, ours, and the work that keeps them in step."""
