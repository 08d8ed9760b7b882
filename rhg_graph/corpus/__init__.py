"""Text to counts to PMI graphs."""
