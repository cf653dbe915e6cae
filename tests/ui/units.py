from todori_core.sprint.state import Rules, Unit


def unit(number, title, **state):
    return Unit(number, title, owner="main", branch="main", rules=Rules(), **state)
