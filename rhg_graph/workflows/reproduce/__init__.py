"""The thesis's experiments, and the controls that it lacks. No database is involved."""
