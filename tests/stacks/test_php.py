import json
import re
import shlex

import pytest

from tests.checks.helpers import found, package, run
from todori_core.app.finding import apps_of
from todori_core.checks.change import Source
from todori_core.checks.formatting import formatted
from todori_core.checks.reading import Reading
from todori_core.checks.touched_tests import definition_of
from todori_core.checks.variants import edited
from todori_core.languages.php import Php
from todori_core.languages.php.composer import install_step
from todori_core.languages.reports import Report
from todori_core.workspace.checkouts.gate import gate_checkout
from todori_core.workspace.dependencies import added_dependencies
from todori_core.workspace.git import Git

PHP = Php()


@pytest.fixture
def php(tmp_path, monkeypatch):
    """Finding checks only asks whether it is there."""
    (tmp_path / "php").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")


def composer(*packages, **more):
    return json.dumps({"require-dev": dict.fromkeys(packages, "^1.0"), **more})


def installed(*programs):
    return {"vendor/autoload.php": "", **{f"vendor/bin/{program}": "" for program in programs}}


def test_a_laravel_project_is_not_left_to_its_npm_build(repo, php):
    files = {
        "artisan": "",
        "phpunit.xml": "",
        "app/User.php": "",
        "package.json": package({"build": "vite build"}),
    }
    repo.write({**files, "composer.json": composer("laravel/pint", "pestphp/pest", "phpstan/phpstan")})
    assert "composer install" in found(repo)["pest"].missing
    repo.write(installed("pint", "pest"))
    checks = found(repo)
    assert [check.command for check in checks.values()] == [
        *("vendor/bin/pint --test", "php -l", "vendor/bin/pest", "npm run build")
    ]
    assert not checks["pest"].missing


def test_the_runner_gets_the_arguments_of_the_test_script(repo, php):
    manifest = composer("phpunit/phpunit", scripts={"test": ["@php vendor/bin/phpunit --testsuite unit"]})
    files = {"composer.json": manifest, "phpunit.xml.dist": "", "src/A.php": "", **installed("phpunit")}
    repo.write({f"api/{path}": text for path, text in files.items()})
    assert found(repo)["api:phpunit"].command == "vendor/bin/phpunit --testsuite unit"


def phpunit_xml(**values):
    entries = "".join(f'<env name="{name}" value="{value}"/>' for name, value in values.items())
    return f"<phpunit><php>{entries}</php></phpunit>"


@pytest.mark.parametrize(
    ("files", "database"),
    [
        ({"phpunit.xml": '<phpunit><php><!-- <env name="DB_DATABASE" value="x"/> --></php></phpunit>'}, ""),
        ({"phpunit.xml": phpunit_xml(DB_CONNECTION="mysql")}, ""),
        ({".env.testing": "DB_DATABASE=shop\n"}, ""),
        ({".env.testing": '\ufeffDB_DATABASE="shop_test"\r\n'}, "shop_test"),
        ({"phpunit.xml.dist": phpunit_xml(DB_DATABASE="testing")}, "testing"),
    ],
)
def test_laravels_tests_never_get_the_development_database(repo, files, database):
    repo.write(
        {"artisan": "", ".env": "DB_CONNECTION=mysql\nDB_DATABASE=shop\nDB_URL=mysql://h/shop", **files}
    )
    variables = PHP.folder_variables(repo.root)
    assert (variables["DB_DATABASE"], variables["DB_URL"]) == (database or ":memory:", "")


def test_a_new_package_repository_or_plugin_needs_approval(repo):
    before = repo.commit({"composer.json": composer("a/old")})
    more = {"repositories": [{"url": "https://example.com"}], "config": {"allow-plugins": {"a/old": True}}}
    after = repo.commit({"composer.json": composer("a/old", "a/new", "ext-gd", **more)})
    assert added_dependencies(Git(repo.root), before, after) == [
        *("a/new", "a/old (Composer plugin)", "package index (https://example.com)")
    ]


def test_only_packages_that_the_lock_file_does_not_satisfy_are_updated(repo):
    required = {"a/kept": "^1.2", "a/raised": "^2.0", "a/new": "^1", "a/open": ">=1", "php": "^8.2"}
    versions = {"a/kept": "v1.9.0", "a/raised": "1.4.0", "a/open": "3.0.0"}
    lock = {"packages": [{"name": name, "version": version} for name, version in versions.items()]}
    repo.write({"composer.json": json.dumps({"require": required}), "composer.lock": json.dumps(lock)})
    assert install_step(repo.root / "composer.json").command[1:-1] == [
        *("update", "--with-dependencies", "a/raised", "a/new")
    ]


PEST_FILE = r"""<?php
beforeEach(fn () => $this->cart = new Cart);
test('it\'s [a] $(title)', fn () => expect(1)->toBe(1));
describe('totals', function () {
    it('adds', function ($price) { expect($price)->toBe(2); })->with([1]);
});
"""
CLASS_FILE = r"""<?php
class OldTest extends TestCase {
    #[Test] public function keeps_items(): void {}
    private function testHelper() {}
}
"""
# In the form of Pest 3's logger.
PEST_REPORT = """<testsuites><testsuite name="Tests\\CartTest">
<testcase name="it's [a] $(title)" file="tests/CartTest.php::it's [a] $(title)" classname="Tests.CartTest"/>
<testcase name='`totals` → it adds with data set "(1)"' file="tests/CartTest.php::x"
 classname="Tests.CartTest">
<failure type="ExpectationFailedException">`totals` → it adds with data set "(1)"Failed asserting that 1 is 2.
at tests/CartTest.php:5</failure></testcase>
<testcase name="Keeps items" file="Old (Tests\\Old)::Keeps items" classname="Tests.OldTest"/>
</testsuite></testsuites>"""


def test_pests_tests_are_read_matched_to_their_source_and_selected(repo):
    sources = {"tests/CartTest.php": PEST_FILE, "tests/OldTest.php": CLASS_FILE}
    manifest = json.dumps({"autoload-dev": {"psr-4": {"Tests\\": "tests/"}}})
    repo.write({**sources, "composer.json": manifest, "0.xml": PEST_REPORT})
    reading = Reading()
    reading.add(Report("pest", 1, "", repo.root, ".", repo.root / "0", 0))
    assert reading.tests == {
        "tests/CartTest.php::it's [a] $(title)": "passed",
        "tests/CartTest.php::totals::it adds[(1)]": "failed",
        "tests/OldTest.php::OldTest::keeps_items": "passed",
    }
    assert [(one.line, one.message) for one in reading.failures] == [(5, "Failed asserting that 1 is 2.")]
    written = [test for path, text in sources.items() for test in Source(path, text.encode(), PHP).tests]
    assert [definition_of(test_id, written) for test_id in reading.tests] == written

    [option] = shlex.split(PHP.select_tests("pest", ["pest"], list(reading.tests))[1])
    pattern = option.removeprefix("--filter=/").removesuffix("/s")
    for name in ("C::it's [a] $(title)", "C::`totals` → it adds", "Tests\\OldTest::keeps_items"):
        assert re.search(pattern, name)
    assert not re.search(pattern, "C::`totals` → it adds twice")


@pytest.mark.parametrize(
    ("signature", "emptied", "value"),
    [
        ("f(): int", "f(): int", "0"),
        ("f(): ?Cart", "f(): ?Cart", "null"),
        ("f(): static", "f(): static", "$this"),
        ("f(): void", "f(): void", ""),
        ("f(): View", "f()", "null"),
    ],
)
def test_an_emptied_method_keeps_to_its_type(signature, emptied, value):
    source = Source("a.php", f"<?php class A {{ function {signature} {{ work(); }} }}".encode(), PHP)
    text = edited(source, PHP.empty("a.php", next(PHP.find_functions(source.root)), 0)).decode()
    assert f"function {emptied} {{" in text and f"return {value}; work();" in text


@pytest.mark.parametrize(
    ("tool", "output", "line"),
    [
        ("php-syntax", "Parse error: syntax error in ./src/A.php on line 3", 3),
        ("phpstan", "src/A.php:3:Undefined variable: $a", 3),
        ("phpcs", "src/A.php:3:1: error - Missing doc comment", 3),
        ("pint", '<checkstyle>\n <file name="src/A.php">\n  <error severity="warning"/>', None),
    ],
)
def test_a_linters_complaint_has_its_place(tmp_path, tool, output, line):
    reading = Reading()
    reading.add(Report(tool, 1, output, tmp_path, ".", tmp_path / "0", 0))
    assert [(failure.path, failure.line) for failure in reading.failures] == [("src/A.php", line)]


def test_a_formatter_that_only_rewrites_is_given_a_copy(repo, php):
    pint = """#!/bin/sh
    [ "$1" = --test ] && echo '<file name="app/A.php">' && exit 1
    echo tidy > "$2"
    """
    repo.write({**installed(), "vendor/bin/pint": pint, "composer.json": composer("laravel/pint")})
    (repo.root / "vendor/bin/pint").chmod(0o755)
    commit = repo.commit({"app/A.php": "untidy\n", ".gitignore": "vendor\n"})
    checks = [found(repo)["pint"]]
    results = list(run(repo, commit, checks).values())
    with gate_checkout(repo.project, commit, [""]) as checkout:
        assert formatted(checkout, checks, [], results, ["app/A.php"]) == {"app/A.php": b"tidy\n"}
        assert (checkout.root / "app/A.php").read_text() == "untidy\n"


def test_laravel_is_the_only_application_beside_its_vite(repo, php):
    tools = dict.fromkeys(("vite", "laravel-vite-plugin"), "1")
    repo.write({"artisan": "", "package.json": package({"dev": "vite"}, devDependencies=tools)})
    assert [app.framework for app in apps_of(repo.project)] == ["laravel"]
