"""What the tests of the audit share."""

from todori_core.board import changes

FINDING = "ok 1 calc.py:5\ncalc.py:6: 🔴 bug: criterion 2 unmet, it overflows. Cap it."


def by_hand(repo, title, column="QA", description="", **details):
    """A ticket that the pipeline never saw. Returns its id."""
    task = repo.json("add", title, "--column", column, "--description", description)["id"]
    with repo.project.open_board() as board:
        changes.edit(board, int(task[1:]), details=details)
    return task


def type_skill(conversation, arguments=""):
    conversation.hook("prompt-expansion", command_name="todori:todoist-review", command_args=arguments)


def columns(repo):
    return {name: task["column"] for name, task in repo.tasks().items()}


def brief(conversation, task):
    return conversation.team.jobs_of("ae-reviewer", task)[-1].brief


def last_comment(repo, task):
    return repo.tasks()[task]["comments"][-1]["text"]
