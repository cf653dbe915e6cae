from tests.checks.helpers import found, install_node_tools, open_workbench, package, run, settings, state
from todori_core.checks.formatting import formatted
from todori_core.workspace.checkouts.snapshots import snapshot


def wanted_after(repo, files):
    checks = list(found(repo).values())
    before = list(run(repo, "HEAD").values())
    repo.write(files)
    after, untouched = list(run(repo).values()), state(repo)
    workbench = open_workbench(repo, snapshot(repo.project))
    changes = formatted(workbench, checks, before, after, files)
    assert state(repo) == untouched
    return changes


def test_only_a_file_that_is_newly_out_of_format_is_formatted(repo):
    repo.commit(settings(format="ruff format --check .") | {"old.py": "a=1\n"})
    name = "it's $new.py"
    assert wanted_after(repo, {name: "b=2\r\n", "old.py": "a=2\n"}) == {name: b"b = 2\r\n"}


def test_a_style_on_the_command_line_is_left_to_the_builder(repo):
    repo.commit(settings(format="ruff format --check --line-length 10 ."))
    assert wanted_after(repo, {"new.py": "b=[1000,2000]\n"}) == {}


def test_prettier_inside_a_script_follows_the_projects_style(repo):
    files = {"package.json": package({"lint": "true && prettier -c src"}), ".prettierrc": "semi: false\n"}
    repo.commit(files | {".gitignore": "node_modules\n", "src/a.js": "let a\n"})
    install_node_tools(repo)
    assert wanted_after(repo, {"src/a.js": "let a = 'b';\n"}) == {"src/a.js": b'let a = "b"\n'}
