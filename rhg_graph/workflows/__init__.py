"""Whole steps, joining the mathematics to the store."""
