"""The report on the thesis: its figures, the verdicts on its claims, and the page."""
