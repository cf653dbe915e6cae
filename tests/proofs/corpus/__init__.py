"""Lazy and honest changes to a few small projects, each with what the gate must make of it."""
