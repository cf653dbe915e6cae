"""Claude Code, the program that hosts Todori."""
