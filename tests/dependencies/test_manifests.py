import pytest

from todori_core.workspace.dependencies import added_dependencies, manifests_changed
from todori_core.workspace.git import Git

PYPROJECT = '[project]\nname = "shop"\ndependencies = ["Click>=8"]\n'
PACKAGE = '{"dependencies": {"zod": "^3"%s}}'
CARGO = '[dependencies]\nserde = "1"\n'
GO = "module shop\n\nrequire (\n\texample.com/a v1.0.0 // indirect\n)\n"
URL = "https://example.com/x.git"


def compare(repo, path, before, after):
    old, new = repo.commit({path: before}), repo.commit({path: after})
    return added_dependencies(Git(repo.root), old, new), manifests_changed(Git(repo.root), old, new)


@pytest.mark.parametrize(
    ("path", "before", "after", "added"),
    [
        (
            "pyproject.toml",
            PYPROJECT,
            PYPROJECT.replace('8"', '8", "Py_YAML[c] ; os_name == \'a\'"'),
            ["py-yaml"],
        ),
        ("pyproject.toml", PYPROJECT, PYPROJECT.replace("Click>=8", "click>=9"), []),
        ("pyproject.toml", PYPROJECT, PYPROJECT.replace(">=8", f" @ git+{URL}"), [f"click (git+{URL})"]),
        (
            "pyproject.toml",
            PYPROJECT,
            PYPROJECT + '[project.optional-dependencies]\na = ["rich", "shop[b]"]',
            ["rich"],
        ),
        (
            "pyproject.toml",
            PYPROJECT,
            PYPROJECT + '[dependency-groups]\na = ["ruff", {include-group = "b"}]',
            ["ruff"],
        ),
        (
            "pyproject.toml",
            PYPROJECT,
            PYPROJECT + '[tool.uv.sources]\nclick = {path = "../c"}',
            ["click (../c)"],
        ),
        (
            "pyproject.toml",
            PYPROJECT,
            PYPROJECT + f'[[tool.uv.index]]\nurl = "{URL}"',
            [f"package index ({URL})"],
        ),
        ("pyproject.toml", PYPROJECT, PYPROJECT + '[build-system]\nrequires = ["hatchling"]', ["hatchling"]),
        ("pyproject.toml", PYPROJECT, "[project", ["pyproject.toml (cannot be read)"]),
        ("api/pyproject.toml", "", '[tool.poetry.dependencies]\npython = "^3.11"\nrich = "*"', ["rich"]),
        ("pyproject.toml", "", f'[tool.poetry.group.a.dependencies]\nx = {{git = "{URL}"}}', [f"x ({URL})"]),
        ("requirements.txt", "a\n", b"\xef\xbb\xbfa\r\nb==1 \\\r\n --hash=sha256:0 # why\r\n", ["b"]),
        (
            "requirements/dev.in",
            "",
            f"-r base.in\n-e .\n-e git+{URL}#egg=x\n./y.whl",
            ["./y.whl", f"x (git+{URL}#egg=x)"],
        ),
        ("dev-requirements.txt", "a", f"--extra-index-url {URL}\na", [f"package index ({URL})"]),
        ("requirements.txt", "a", "a\n-r more.txt", ["requirements (more.txt)"]),
        ("web/package.json", PACKAGE % "", PACKAGE % ', "@a/b": "~1"', ["@a/b"]),
        ("package.json", PACKAGE % "", '{"devDependencies": {"zod": "^4"}}', []),
        ("package.json", PACKAGE % "", '{"dependencies": {"zod": "npm:@a/b@1"}}', ["zod (npm:@a/b)"]),
        ("package.json", PACKAGE % "", PACKAGE % '}, "overrides": {"a": {"b": "me/b"}', ["b (me/b)"]),
        (
            "Cargo.toml",
            CARGO,
            CARGO + '[target.x.dev-dependencies]\na = {package = "b", version = "1"}',
            ["b"],
        ),
        ("Cargo.toml", CARGO, CARGO + f'[patch.crates-io]\nserde = {{git = "{URL}"}}', [f"serde ({URL})"]),
        ("Cargo.toml", CARGO, CARGO + "rand.workspace = true", []),
        ("go.mod", GO, GO + "require example.com/b v1.2.0\n", ["example.com/b"]),
        ("go.mod", GO, GO + "replace example.com/a => ../a\n", ["example.com/a (../a)"]),
        ("go.mod", GO, "module shop\n", []),
    ],
)
def test_what_is_added(repo, path, before, after, added):
    assert compare(repo, path, before, after) == (added, [path])


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("pyproject.toml", PYPROJECT, PYPROJECT.replace(">=", " >= ") + 'version = "2"\n[tool.ruff]\n'),
        ("package.json", PACKAGE % "", PACKAGE % '}, "scripts": {"a": "b"'),
        ("requirements.txt", "a\nb\n", "# sorted\nb\n\na\n"),
        ("docs/requirements.txt", "", "The shop must list its products.\n"),
        ("tests/fixtures/package.json", "{}", PACKAGE % ""),
    ],
)
def test_other_edits_need_no_install(repo, path, before, after):
    assert compare(repo, path, before, after) == ([], [])


def test_a_dependency_that_moves_between_manifests_is_not_new(repo):
    old = repo.commit({"requirements.txt": "click\nzod\n"})
    new = repo.commit({"requirements.txt": None, "pyproject.toml": PYPROJECT, "package.json": PACKAGE % ""})
    assert added_dependencies(Git(repo.root), old, new) == ["zod"]
