"""The gate's walks: a story's, as the architect has amended them, through the candidate's running app."""

import shutil
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

from todori_core.app import walking
from todori_core.app.walking import WalkResult
from todori_core.board.walks import Walk
from todori_core.checks.cache import Cache
from todori_core.languages.app import App
from todori_core.sprint import attempts
from todori_core.sprint.stages.context import Context
from todori_core.sprint.state import FIX_ROUNDS, MEND_WALK
from todori_core.sprint.transitions import Event
from todori_core.workspace.survey import survey_of_checkout


class GateWalks:
    def __init__(self, context: Context) -> None:
        self.context, self.project, self.attempt = context, context.project, context.unit.attempt
        # A worker may read all of its workbench, and no commit takes what lies here.
        self.images = self.project.top_of(Path(context.unit.workbench)) / ".git" / "todori-walks"

    @cached_property
    def app(self) -> App | None:
        """Looked for on the workbench, since the story may have brought it."""
        survey = survey_of_checkout(self.project, Path(self.context.unit.workbench))
        return walking.choose_app(
            self.project, attempts.changed_paths(self.context.git, self.context.unit), survey
        )

    def judge(self) -> Event | None:
        """A failing walk sends the work back. One that could not be taken is only reported."""
        gate, results = self.context.unit.gate, self.take(self.context.walks)
        if failed := [result for result in results if result.status == "failed"]:
            feedback = "\n\n".join([MEND_WALK, *(result.report() for result in failed)])
            return Event("failed", failed[0].headline, feedback)
        if objection := self._judge_start(results):
            return objection
        gate.walks = [asdict(result) for result in results if result.status == "passed"]
        gate.seen = walking.seen_criteria(results)
        reasons = dict.fromkeys(result.why for result in results if result.status == "not-taken")
        gate.unchecked += [f"a walk was not taken: {reason}" for reason in reasons]
        return None

    def take(self, walks: list[Walk]) -> list[WalkResult]:
        """Passes are kept by tree, so the gate does not repeat the architect's."""
        cache = Cache(self.project, self.attempt.commit)
        subject = ["walks", walks, str(self.images), asdict(self.project.settings)]
        kept = [WalkResult(**result) for result in cache.get_derived([], subject) or []]
        if kept and all(Path(image).is_file() for result in kept for image in result.images.values()):
            return kept
        folder = self.images / self.context.git.header(self.attempt.commit).tree[:8]
        results = walking.take_walks(
            self.project, self.attempt.commit, self.app, walks, folder, may_install=True
        )
        if self.app:
            walking.excuse_set_up_trouble(self.project, self.attempt.base, self.app, results)
        if all(result.status == "passed" for result in results):
            cache.put_derived([], subject, [asdict(result) for result in results])
        return results

    def one_fails_on_base(self) -> bool:
        """Whether a walk that passes needs the change. For a bug, that reproduces it."""
        walks = [result["walk"] for result in self.context.unit.gate.walks]
        cache = Cache(self.project, self.attempt.base)
        subject = ["a walk fails", walks, asdict(self.project.settings)]
        if cache.get_derived([], subject):
            return True
        folder = self.images / "base"
        results = walking.take_walks(
            self.project, self.attempt.base, self.app, walks, folder, may_install=True
        )
        shutil.rmtree(folder, ignore_errors=True)
        fails = any(result.status == "failed" for result in results)
        cache.put_derived([], subject, fails)
        return fails

    def _judge_start(self, results: list[WalkResult]) -> Event | None:
        """An app that started before the story, and no longer does, sends it back once.

        It may only lack a setting, which no builder can give.
        """
        down = next((result for result in results if result.app_is_down), None)
        if not down or not self.app or "start" in self.attempt.sent_back_for:
            return None
        if self.context.unit.round >= FIX_ROUNDS or walking.trouble_at(
            self.project, self.attempt.base, self.app
        ):
            return None
        self.attempt.sent_back_for.append("start")
        advice = "If it only lacks a setting that the user must give, say so in a `note:` line."
        return Event(
            "failed",
            "the app no longer starts",
            f"The app started before your change. Now {down.why}\n{advice}",
        )


def pictures_for_reviewer(context: Context) -> list[tuple[str, str]]:
    """Each picture once, with the criteria and widths that it shows."""
    images: dict[str, str] = {}
    subjects: dict[str, list[str]] = {}
    for result in context.unit.gate.walks:
        for width, digest in result["digests"].items():
            if Path(result["images"][width]).is_file():
                image = images.setdefault(digest, result["images"][width])
                subjects.setdefault(image, []).append(
                    f"criterion {result['walk']['criterion']} at {width} width"
                )
    return [(image, ", ".join(dict.fromkeys(texts))) for image, texts in subjects.items()]
