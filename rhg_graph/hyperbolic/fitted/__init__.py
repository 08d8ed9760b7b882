"""Embeddings whose points are placed to fit a graph."""
