"""Trilium's ETAPI."""
