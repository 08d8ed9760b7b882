"""Missing links of a network, and likely parents of a term."""
