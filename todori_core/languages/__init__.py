"""What Todori knows of each language: one protocol, one table, and one module for each."""
