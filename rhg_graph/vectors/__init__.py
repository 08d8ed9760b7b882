"""Factorisations, the SGNS baseline, and vector files."""
