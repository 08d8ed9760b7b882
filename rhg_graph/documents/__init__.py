"""Documents: reading them whole, their terms, and their vectors."""
