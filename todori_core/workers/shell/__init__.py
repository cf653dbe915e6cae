"""Judging workers' shell commands: `workbench` for the architect in a sprint, and `judge` for all others."""
