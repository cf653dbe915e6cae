"""Starting a worker, bounding what it may do, and taking its report. The review uses these too."""
