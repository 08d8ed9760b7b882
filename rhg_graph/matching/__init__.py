"""The assignment solver, and the matchers that give each word a point."""
