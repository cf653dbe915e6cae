"""Taking walks through a commit's application, each on fresh data."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from todori_core.app import clicks
from todori_core.app.browser.driving import Browser
from todori_core.app.finding import apps_of, apps_with_pages
from todori_core.app.running import RunningApp, running_app
from todori_core.app.trial import try_app
from todori_core.app.trouble import MEND_START, MISSING_TABLE, SETTINGS_FILE, SetUpError
from todori_core.board.walks import Walk, has_action, step_text, walk_text
from todori_core.languages import static_pages
from todori_core.languages.app import App
from todori_core.languages.survey import Survey
from todori_core.text import cut_bytes, one_line
from todori_core.workspace.project import Project
from todori_core.workspace.temporary import digest

if TYPE_CHECKING:
    from todori_core.app.browser.walker import Trail

TREE_BYTES = 2_000
_WALKER = "todori_core.app.browser.walker"
_NO_APP = f"no web app was found. Set dev_command in {SETTINGS_FILE}."
_NO_CLICKS = f"you have not allowed clicks, which could send mail or take a payment. {clicks.HOW_TO_ALLOW}"


@dataclass
class WalkResult:
    walk: Walk
    status: Literal["passed", "failed", "not-taken"]  # the last is no fault of the story's
    why: str = ""  # the failing step, or what kept the walk from being taken
    page: str = ""  # the path at which it ended
    http_status: int = 0
    exception: str = ""  # the server's
    tree: str = ""  # the accessibility tree at the failing step
    notes: list[str] = field(default_factory=list)  # console errors and failed requests
    images: dict[str, str] = field(default_factory=dict)  # by width
    digests: dict[str, str] = field(default_factory=dict)  # of those images
    paths: list[str] = field(default_factory=list)  # of all pages that it was on
    app_is_down: bool = False  # it did not start

    @property
    def outcome(self) -> str:
        if self.status == "passed":
            return "passes"
        if self.status == "failed":
            return f"fails at {self.why}"
        return f"was not taken: {self.why}"

    @property
    def headline(self) -> str:
        return f"the walk for criterion {self.walk['criterion']} {self.outcome}"

    @property
    def sentence(self) -> str:
        return self.headline[0].upper() + self.headline[1:]

    @property
    def met_server_error(self) -> bool:
        return self.status == "failed" and (self.http_status == 400 or self.http_status >= 500)

    def excuse(self, trouble: str) -> None:
        """Its failure is the set-up's."""
        self.status, self.why, self.images, self.digests = "not-taken", trouble, {}, {}

    def report(self) -> str:
        """All that a person or the architect needs to mend it."""
        lines = [self.sentence, f"Steps: {walk_text(self.walk)}"]
        if self.exception:
            lines.append(f"The server reported: {self.exception}")
        lines += self.notes[:5]
        lines += [f"Screenshot at {width} width: {image}" for width, image in self.images.items()]
        if self.tree:
            lines += [f"The accessibility tree of {self.page}:", self.tree]
        return "\n".join(lines)


def choose_app(project: Project, files: list[str], survey: Survey | None = None) -> App | None:
    """The application with pages that holds most of a story's files."""
    apps = apps_with_pages(project, survey) or apps_of(project, survey)
    deepest_first = sorted(apps, key=lambda app: app.folder == ".")
    owners = []
    for path in files:
        holding = [app for app in deepest_first if app.folder == "." or path.startswith(f"{app.folder}/")]
        owners += holding[:1]
    return max(apps, key=owners.count, default=None)


def take_walks(
    project: Project,
    commit: str,
    app: App | None,
    walks: list[Walk],
    images: Path,
    *,
    may_install: bool = False,
) -> list[WalkResult]:
    """One result for each walk, in their order. Screenshots go into the folder `images`."""
    if app is None:
        return [WalkResult(walk, "not-taken", _NO_APP) for walk in walks]
    results: dict[int, WalkResult] = {}
    if not clicks.may_click(project, app):
        for index, walk in enumerate(walks):
            if has_action(walk):
                results[index] = WalkResult(walk, "not-taken", _NO_CLICKS)
    browser = None
    # The walker stops after a walk that may have changed the data. The rest get a new start.
    while left := [index for index in range(len(walks)) if index not in results]:
        app_is_down = False
        try:
            browser = browser or Browser(project)
            app_is_down = True
            with running_app(project, commit, app, may_install=may_install) as running:
                app_is_down = False
                taken = _run_walker(browser, running, app, [walks[index] for index in left], images)
        except SetUpError as error:
            taken = [
                WalkResult(walks[index], "not-taken", str(error), app_is_down=app_is_down) for index in left
            ]
        results.update(zip(left, taken, strict=False))
    return [results[index] for index in range(len(walks))]


def excuse_set_up_trouble(project: Project, commit: str, app: App, results: list[WalkResult]) -> None:
    """Some errors are no failure of a walk: a missing table where nothing migrates, and one that the
    front page gives too at a commit for which the story is not to blame.
    """
    if not app.is_migrated(project.settings.migrate):
        for result in results:
            if MISSING_TABLE.search(result.exception):
                mend = f"Set migrate in {SETTINGS_FILE} to what makes the app's tables."
                result.excuse(f"{result.exception.removesuffix('.')}. {mend}")
    broken = [result for result in results if result.met_server_error]
    trouble = trouble_at(project, commit, app) if broken else ""
    for result in broken:
        if trouble and result.exception.removesuffix(".") in trouble:
            result.excuse(trouble)


def trouble_at(project: Project, commit: str, app: App) -> str:
    """What keeps the application from showing its front page at that commit, or nothing."""
    try:
        try_app(project, commit, app)
    except SetUpError as error:
        return str(error)
    return ""


def seen_criteria(results: list[WalkResult]) -> list[int]:
    """Those of which every walk has passed."""
    unseen = {result.walk["criterion"] for result in results if result.status != "passed"}
    return sorted({result.walk["criterion"] for result in results} - unseen)


def picture_digest(image: Path) -> str:
    """The same for two screenshots that look the same."""
    return hashlib.sha256(image.read_bytes()).hexdigest()[:16]


def _run_walker(
    browser: Browser, running: RunningApp, app: App, walks: list[Walk], images: Path
) -> list[WalkResult]:
    settings = running.project.settings
    images.mkdir(parents=True, exist_ok=True)
    back_ends = [url for url in settings.dev_variables.values() if url.startswith(("http://", "https://"))]
    if running.back_end_port:
        back_ends.append(f"http://localhost:{running.back_end_port}")
    plan = {
        "walks": walks,
        "images": [str(images / f"walk-{walk['criterion']}-{digest(walk)[:6]}") for walk in walks],
        "keeps_data": app.framework != static_pages.FRAMEWORK or bool(back_ends),
        "back_ends": back_ends,
        "may_use_any_port": bool(settings.dev_command),  # it may start a back end too
    }
    seconds = 60 + sum(2 * settings.dev_timeout + 15 * len(walk["steps"]) for walk in walks)
    trails = browser.run(_WALKER, running, plan, seconds)
    return [_result_of(running, walk, trail) for walk, trail in zip(walks, trails, strict=False)]


def _result_of(running: RunningApp, walk: Walk, trail: "Trail") -> WalkResult:
    def safe(text: str) -> str:
        return one_line(running.safe_text(text), 300)

    sight = trail["sight"]
    result = WalkResult(walk, "passed", page=safe(sight["ended_at"]), http_status=sight["status"])
    result.notes = [safe(note) for note in dict.fromkeys(sight["notes"])]
    result.images, result.paths = trail["images"], list(dict.fromkeys(trail["paths"]))
    result.digests = {width: picture_digest(Path(image)) for width, image in result.images.items()}
    if number := trail["failed_step"]:
        step = one_line(step_text(walk["steps"][number - 1]), 120)
        result.status, result.why = "failed", f"step {number}, {step}: {safe(trail['why'])}"
        result.exception = running.exception_between(*sight["logged"])
        result.tree = cut_bytes(running.safe_text(trail["tree"]), TREE_BYTES)
    if trail["needs"]:
        result.excuse(f"step {number} needs {safe(trail['needs'])}, and no walk leaves the app. {MEND_START}")
    return result
