"""Todori's own checkouts, in the temporary folder: the workbench for workers, and the gate's for checks."""
