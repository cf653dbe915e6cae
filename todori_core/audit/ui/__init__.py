"""Screenshots of the pages that a ticket touches."""
