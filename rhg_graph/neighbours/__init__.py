"""Graphs of nearest neighbours among vectors: the search, their topics and their overview."""
