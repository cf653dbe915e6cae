"""Finding changes that make checks pass by weakening them."""
