"""`todori run`: the pipeline with no main thread, in one checkout or in several worktrees at once."""
