"""Changes to facts and decisions, shared by every way in."""
