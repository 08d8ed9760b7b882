"""Hyperbolic geometry, the random graph, its theory, and fitted embeddings."""
