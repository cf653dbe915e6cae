"""The four workers and the model tiers."""

PREFIX = "todori:"
INVESTIGATOR, BUILDER, ARCHITECT, REVIEWER = "ae-investigator", "ae-builder", "ae-architect", "ae-reviewer"
WRITERS = (BUILDER, ARCHITECT)
BUILDER_FILES = 2

_STRONGER = {"haiku": "sonnet", "sonnet": "opus"}


def worker_named(agent_type: object) -> str | None:
    """Our name for one of the host's agent types, or None if it is not ours."""
    workers = (INVESTIGATOR, BUILDER, ARCHITECT, REVIEWER)
    return next((name for name in workers if agent_type == PREFIX + name), None)


def stronger(model: str) -> str:
    return _STRONGER.get(model, model)
