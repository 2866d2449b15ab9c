"""A typed graph over the Hermes agent's SQLite memory, mirrored into Trilium Notes."""
