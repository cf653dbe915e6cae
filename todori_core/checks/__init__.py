"""What running the tests establishes about a change: its proofs, and its concerns."""
