"""A unit's way from the sprint to a commit: state machine, briefs, receipts and guards."""
