"""`todori run`: the pipeline with no main thread, in one lane or in several at once."""
