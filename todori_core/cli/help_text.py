"""The groups in which `todori --help` lists the commands, everyday ones first."""

GROUPS = {
    "Every day": ("do", "status", "run", "show", "list", "add"),
    "Answer, or change your mind": ("retry", "approve", "revise", "undo"),
    "Plan": ("spec", "ticket", "plans", "sprint", "coverage", "graph"),
    "Check": ("checks", "walk", "verify"),
    "Keep the board": ("board", "edit", "move", "done", "rm", "restore"),
    "Work beside other agents": ("next", "claim", "release", "todo"),
    "Bring tasks in and out": ("import", "export", "login", "link", "sync", "backup", "recover"),
    "Set up": ("doctor", "config", "completion"),
    "For skills and other programs": ("step", "review", "mcp", "panel", "events"),
}
OTHERS = "More"


def grouped(names: list[str]) -> dict[str, list[str]]:
    """The names under their headings. One that no group has comes last."""
    groups = {heading: [name for name in members if name in names] for heading, members in GROUPS.items()}
    placed = {name for members in groups.values() for name in members}
    groups[OTHERS] = [name for name in names if name not in placed]
    return {heading: members for heading, members in groups.items() if members}
