"""Benchmark sets, scores and intervals."""
