"""Showing that the checks see the code in Todori's checkouts, and not the user's. `showing.py` decides."""
