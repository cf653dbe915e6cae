"""Splitting a spec into passages, by its structure alone, and following them as it changes."""
