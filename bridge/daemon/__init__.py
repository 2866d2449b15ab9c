"""The cycle, its schedule and its health."""
