"""Copies of a board, its plans and its settings in the user's data folder, where they outlive the clone."""
