"""The notes we own in Trilium, and what people do to them."""
