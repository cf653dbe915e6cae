"""The commands that remake what a commit does not hold: on a fresh tree, and in the user's checkout."""

from collections.abc import Iterable

from todori_core.languages.output import Output
from todori_core.languages.survey import Survey
from todori_core.languages.table import LANGUAGES

_OUTPUTS = [output for language in LANGUAGES for output in language.outputs]


def usual_prepare(survey: Survey) -> list[str]:
    """Shell commands that remake the ignored outputs which checks need. Each starts in the tree's root."""
    wanted = [output for output in _OUTPUTS if output.checks_need_it]
    possible = [output for output in wanted if not output.needs or survey.which(output.needs, ".")]
    return _remaking(survey, possible, survey.files)


def may_need_prepare(files: list[str]) -> bool:
    """Whether `usual_prepare` could find anything, by the paths alone."""
    return any(output.sources_among(files) for output in _OUTPUTS if output.checks_need_it)


def follow_ups(survey: Survey, changed: list[str]) -> list[str]:
    """What the user must run, each from the root of their checkout, after a commit of these paths."""
    return _remaking(survey, _OUTPUTS, changed)


def may_need_follow_up(changed: list[str]) -> bool:
    """Whether `follow_ups` could find anything, by the paths alone."""
    return any(output.sources_among(changed) for output in _OUTPUTS)


def _remaking(survey: Survey, outputs: Iterable[Output], paths: list[str]) -> list[str]:
    commands: list[str] = []
    for output in outputs:
        if sources := output.sources_among(paths):
            commands += output.remake(survey, sources)
    return list(dict.fromkeys(commands))
