"""Graphs with points: the one kind of result, and the steps that make one."""
