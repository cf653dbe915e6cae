"""What the same work costs with Todori and without it."""
