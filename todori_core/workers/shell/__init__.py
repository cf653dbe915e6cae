"""The allow-list for workers' shell commands. What is not understood is refused."""
