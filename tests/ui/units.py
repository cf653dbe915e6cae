from todori_core.sprint.state import Unit


def unit(number, title, **state):
    fixed = {"owner": "main", "branch": "main", "checks": [], "allowed_dependencies": False}
    return Unit(task=number, title=title, **fixed, **state)
