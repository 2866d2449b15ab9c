"""Writing the graph where the host reads it."""
