"""The audit of what waits in QA."""
