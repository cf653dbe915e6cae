"""The `setup` of a plan: what its sprint will need, put to the user in one question.

A plan grants nothing by itself. Only the user's yes writes these into the project's settings.
"""

import glob
from dataclasses import dataclass, replace
from pathlib import Path

from todori_core.app import clicks
from todori_core.board.store import Board
from todori_core.board.walks import read_walks
from todori_core.checks.detection import detect_checks
from todori_core.checks.file_kinds import has_code
from todori_core.checks.results import CheckResult
from todori_core.checks.running import run_checks
from todori_core.errors import TodoriError
from todori_core.planning.plan import Plan, SetUp
from todori_core.planning.plan_file import read_plan
from todori_core.text import counted, printable
from todori_core.workspace.checkouts.snapshots import snapshot
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project, find_project
from todori_core.workspace.scaffolding import run_scaffolder
from todori_core.workspace.settings import settings_paths
from todori_core.workspace.settings_editing import set_setting
from todori_core.workspace.survey import ProjectSurvey

# A first story writes these too, and could not land on the user's own while those are uncommitted.
_FIRST_FILES = (".gitignore", "README.md")


@dataclass(frozen=True)
class SetUpRequest:
    """The part of a plan's set-up that the project does not have yet."""

    wanted: SetUp
    starts_repository: bool
    first_files: list[str]  # those of the user's that the repository's first commit would hold
    allows_clicks: bool

    def question(self) -> str:
        """Empty if there is nothing to ask."""
        wanted, lines = self.wanted, []
        if self.starts_repository:
            commit = "an empty first commit"
            if self.first_files:
                commit = f"your {' and '.join(self.first_files)} as its first commit"
            lines.append(f"Start a git repository here, with {commit}.")
        if wanted.scaffold:
            lines.append(f"Scaffold with this, and allow the packages that it brings: {wanted.scaffold}")
        if wanted.dependencies:
            lines.append(f"Let stories add and install: {', '.join(wanted.dependencies)}")
        lines += [f"Let the architect run: {command}" for command in wanted.commands]
        for name, command in wanted.checks.items():
            lines.append(
                f"Try, and save as the check {name}: {command}" if command else f"Drop the check {name}."
            )
        lines += [f"Read the tests of {name} from {pattern}" for name, pattern in wanted.junit.items()]
        if wanted.migrate:
            lines.append(f"Migrate the app's copy of your database with: {wanted.migrate}")
        if wanted.seed:
            lines.append(f"Seed the app's copy of your database with: {wanted.seed}")
        if self.allows_clicks:
            lines.append(f"{clicks.QUESTION} To refuse only this: todori config set allow_clicks false")
        if not lines:
            return ""
        return printable("\n".join(["Set this project up for the plan?", *(f"- {line}" for line in lines)]))


def request_in_file(project: Project, board: Board, path: Path) -> SetUpRequest:
    plan, _ = read_plan(path, board, project.root)
    request = request_for(project, plan)
    if not request.question():
        raise TodoriError(f"{path.name} needs nothing that the project lacks.", "Next: /todoist-sprint")
    return request


def request_for(project: Project, plan: Plan) -> SetUpRequest:
    settings, set_up = project.settings, plan.setup
    lacks_commit = project.git_dir is None or not Git(project.root).head()
    files = ProjectSurvey(project).files if lacks_commit or set_up.scaffold else []
    is_new = (lacks_commit or bool(set_up.scaffold)) and not has_code(files)
    allowed = settings.allow_dependencies
    wanted = SetUp.model_construct(
        scaffold=set_up.scaffold if is_new and set_up.scaffold != settings.scaffold else "",
        dependencies=[] if allowed is True else _not_in(set_up.dependencies, allowed or []),
        commands=_not_in(set_up.commands, settings.allow_commands),
        checks={name: text for name, text in set_up.checks.items() if settings.checks.get(name) != text},
        junit={name: text for name, text in set_up.junit.items() if settings.junit.get(name) != text},
        migrate=set_up.migrate if set_up.migrate != settings.migrate else "",
        seed=set_up.seed if set_up.seed != settings.seed else "",
    )
    if is_new:  # they cannot be tried yet, and a project that has checks gets no scaffold
        wanted = wanted.model_copy(update={"checks": {}, "junit": {}})
    walks = [walk for story in plan.stories for walk in read_walks(story.walks)]
    return SetUpRequest(
        wanted,
        starts_repository=lacks_commit and is_new,
        first_files=[name for name in _FIRST_FILES if name in files],
        allows_clicks=clicks.needs_answer(project, walks),
    )


def grant(project: Project, request: SetUpRequest) -> list[str]:
    """Do all that the user has said yes to, and say what came of it. If a trial fails, nothing is saved."""
    wanted, lines = request.wanted, []
    dependencies = list(wanted.dependencies)
    if wanted.scaffold:
        brought = run_scaffolder(project, wanted.scaffold).dependencies
        dependencies += map(glob.escape, brought)
        lines.append(f"The scaffolder works, and brings: {', '.join(brought) or 'no package'}")
    lines += _try_checks(project, wanted)
    lines += _try_data_commands(project, wanted)
    if request.starts_repository:
        lines.append(_start_repository(project.root, request.first_files))
    if request.allows_clicks:
        clicks.allow(project)
    if _save(project, wanted, dependencies) or request.allows_clicks:
        lines.append("Saved in .todori/config.toml.")
    return lines


def _not_in(wanted: list[str], present: list[str]) -> list[str]:
    return [entry for entry in dict.fromkeys(wanted) if entry not in present]


def _start_repository(root: Path, files: list[str]) -> str:
    """No other file of the user's joins the history, not even one that they have staged."""
    git = Git(root)
    if find_project(root).git_dir is None:
        git("init", "--quiet")
    if not git.optional("var", "GIT_COMMITTER_IDENT"):
        raise TodoriError(
            "Git has no identity to commit with.",
            "Set user.name and user.email with git config, and try again.",
        )
    git("update-index", "--add", "--", *files)
    with git.with_index_copy() as apart:
        apart("read-tree", "--empty")
        apart("update-index", "--add", "--", *files)
        commit = git("commit-tree", "-m", "Start the project", apart("write-tree"))
    git("update-ref", "HEAD", commit, "")
    return f"The repository has its first commit, on {git.branch()}."


def _try_checks(project: Project, wanted: SetUp) -> list[str]:
    names = {name for name, command in wanted.checks.items() if command} | set(wanted.junit)
    if not names:
        return []
    settings = project.settings
    trying = project.with_settings(
        replace(settings, checks=settings.checks | wanted.checks, junit=settings.junit | wanted.junit)
    )
    patterns = wanted.junit.values()  # `junit` may name a check by its tool
    checks = [check for check in detect_checks(trying) if check.name in names or check.junit in patterns]
    results = run_checks(trying, checks, snapshot(trying), reuse=lambda result: result.ok)
    for check, result in zip(checks, results, strict=True):
        # Code may have old faults. Tests of which none passes more likely have the wrong command.
        runs = result.ok or "passed" in (result.tests or {}).values() or check.kind != "tests"
        if result.inconclusive or not runs:
            said = f"{result.inconclusive}\n{result.output}".strip()
            raise TodoriError(
                f"`{check.command}` did not work, so nothing was saved. {said}",
                "Mend it under `setup` in the plan, and approve that again.",
            )
    return [_tried(result) for result in results]


def _tried(result: CheckResult) -> str:
    tests = "" if result.tests is None else f", {counted(len(result.tests), 'test')}"
    return f"The check {result.name} {result.status}{tests}, in {result.seconds:.0f} s."


def _try_data_commands(project: Project, wanted: SetUp) -> list[str]:
    """A product that has no app yet, or one that cannot start for another reason, takes them untried."""
    from todori_core.app.finding import apps_of
    from todori_core.app.trial import try_app
    from todori_core.app.trouble import DataError, SetUpError

    settings = project.settings
    if not (wanted.migrate or wanted.seed) or project.git_dir is None or not Git(project.root).head():
        return []
    migrate, seed = wanted.migrate or settings.migrate, wanted.seed or settings.seed
    trying = project.with_settings(replace(settings, migrate=migrate, seed=seed))
    apps = apps_of(trying)
    try:
        for app in apps:
            try_app(trying, snapshot(trying), app)
    except DataError as error:
        raise TodoriError(
            f"Nothing was saved, since {error.cause}",
            "Mend it under `setup` in the plan, and approve that again.",
        ) from None
    except SetUpError as error:
        return [f"No page can be verified yet, since {error}"]
    return ["The app starts with that data."] if apps else []


def _save(project: Project, wanted: SetUp, dependencies: list[str]) -> bool:
    """Returns whether there was anything to save."""
    settings, values = project.settings, dict[str, object]()
    if wanted.scaffold:
        values["scaffold"] = wanted.scaffold
    if dependencies and settings.allow_dependencies is not True:
        values["allow_dependencies"] = sorted({*(settings.allow_dependencies or []), *dependencies})
    if wanted.commands:
        values["allow_commands"] = [*settings.allow_commands, *wanted.commands]
    if wanted.migrate:
        values["migrate"] = wanted.migrate
    if wanted.seed:
        values["seed"] = wanted.seed
    values |= {f"checks.{name}": command for name, command in wanted.checks.items()}
    values |= {f"junit.{name}": pattern for name, pattern in wanted.junit.items()}
    _, projects_file = settings_paths(project.root)
    for key, value in values.items():
        set_setting(projects_file, key, value)
    return bool(values)
