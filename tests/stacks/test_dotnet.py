""".NET, with no SDK."""

import shlex

import pytest

from tests.checks.helpers import found, settings
from tests.stacks.probing import declared, emptied, reading_of, source_of, verdicts
from todori_core.checks.selection import narrowed_to
from todori_core.checks.touched_tests import definition_of
from todori_core.languages.table import belongs_to_tests, find_apps
from todori_core.workspace.survey import ProjectSurvey


def project(*packages, sdk="Microsoft.NET.Sdk", properties=""):
    items = "".join(f'<PackageReference Include="{name}" />' for name in packages)
    groups = f"<PropertyGroup>{properties}</PropertyGroup><ItemGroup>{items}</ItemGroup>"
    return f'<Project Sdk="{sdk}">{groups}</Project>'


def solution(*paths):
    return "\ufeff" + "".join(
        f'Project("{{1}}") = "x", "{path}", "{{2}}"\r\nEndProject\r\n' for path in paths
    )


PROJECTS = {"src/Shop/Shop.csproj": project(), "tests/Shop.Tests/Shop.Tests.csproj": project("xunit")}
LAYOUTS = {
    "a solution above some of its projects": (
        {
            "src/Shop.sln": solution(r"Shop\Shop.csproj", r"..\tests\Shop.Tests\Shop.Tests.csproj"),
            "src/Small.sln": solution(r"Shop\Shop.csproj"),
            "build/_build.csproj": project(),
            ".github/workflows/ci.yml": "run: dotnet format --verify-no-changes",
        },
        {
            "dotnet-format": "dotnet format --verify-no-changes src/Shop.sln",
            "dotnet-test": "dotnet test src/Shop.sln",
            "dotnet-build": "dotnet build src/Shop.sln",
        },
    ),
    "no solution": (
        {"samples/Demo/Demo.csproj": project()},
        {
            "tests/Shop.Tests:dotnet-test": "dotnet test Shop.Tests.csproj",
            "src/Shop:dotnet-build": "dotnet build Shop.csproj",
        },
    ),
}


@pytest.mark.parametrize(("files", "commands"), LAYOUTS.values(), ids=LAYOUTS)
def test_each_project_is_built_once(repo, files, commands):
    repo.write(PROJECTS | files)
    assert {name: check.command for name, check in found(repo).items()} == commands


NATIVE = {"global.json": '{"test": {"runner": "Microsoft.Testing.Platform"}}'}
HANDING_OVER = "<TestingPlatformDotnetTestSupport>true</TestingPlatformDotnetTestSupport>"
FILTER = "(FullyQualifiedName~Shop.Cart+Full&FullyQualifiedName~.Refuses)"


@pytest.mark.parametrize(
    ("files", "arguments", "selection"),
    [
        ({"T.csproj": project("NUnit")}, "T.csproj --logger trx", f"--filter {FILTER}"),
        (
            {"T.csproj": project(sdk="MSTest.Sdk/3.9.0")},
            "T.csproj -- --report-trx",
            f"-trx --filter {FILTER}",
        ),
        (
            {"T.csproj": project("xunit.v3"), "Directory.Build.props": project(properties=HANDING_OVER)},
            "T.csproj -- --report-xunit-trx",
            "--filter-method Shop.Cart+Full.Refuses",
        ),
        ({"T.csproj": project("MSTest"), **NATIVE}, "--project T.csproj --report-trx", f"--filter {FILTER}"),
        (
            {
                "T.csproj": project("MSTest"),
                **NATIVE,
                **settings(**{"dotnet-test": "dotnet test --filter A"}),
            },
            "--filter A --report-trx",
            f"= --report-trx --filter {FILTER}",
        ),
    ],
)
def test_each_platform_gets_its_own_options(repo, files, arguments, selection):
    repo.write(files)
    check = found(repo)["dotnet-test"]
    assert check.steps[0].text == f"dotnet test {arguments}"
    narrowed = narrowed_to(check, ['Shop.Cart::Full::Refuses[a: "$(odd)|x"]'])
    assert selection in " ".join(shlex.split(narrowed.steps[0].text))


TESTS = """namespace Shop.Tests
{
    public class CartTests
    {
        [SetUp] public void Fill() { }
        [Xunit.Theory, InlineData(1)] public void Adds(int count) { }
        [TestMethod] public async Task Pays() { }
    }
}
"""
CLASS = "Shop.Tests.CartTests"


def trx(*tests):
    """Each test is its class, its method, its shown name, and the trace of its failure."""
    results, definitions = "", ""
    for number, (class_name, method, shown, trace) in enumerate(tests):
        outcome = "Failed" if trace else "Passed"
        results += f"<UnitTestResult testId='{number}' testName='{shown}' outcome='{outcome}'><Output>"
        results += f"<ErrorInfo><Message>no</Message><StackTrace>{trace}</StackTrace></ErrorInfo>"
        results += "</Output></UnitTestResult>"
        definitions += (
            f"<UnitTest id='{number}'><TestMethod className='{class_name}' name='{method}'/></UnitTest>"
        )
    return f"\ufeff<TestRun xmlns='x'><Results>{results}</Results><Tests>{definitions}</Tests></TestRun>"


@pytest.mark.parametrize(
    ("names", "test_id"),
    [
        ((CLASS, "Adds", f"{CLASS}.Adds(count: 1)"), "Adds[count: 1]"),  # xUnit
        ((CLASS, "Pays", "It pays"), "Pays"),
        ((CLASS, f"{CLASS}.Adds(count: 1)", f"{CLASS}.Adds(count: 1)"), "Adds[count: 1]"),  # xUnit 3
        ((f"{CLASS}(1.5)", "Adds(1)", "Adds(1)"), "Adds[1.5][1]"),  # NUnit
        ((f"{CLASS}, Shop.Tests, Version=1.0", "Adds", "Adds (1)"), "Adds[1]"),  # MSTest
    ],
)
def test_each_frameworks_names_lead_to_the_written_test(tmp_path, names, test_id):
    reading = reading_of(tmp_path, "dotnet-test", {"TestResults/a.trx": trx((*names, ""))}, exit_code=0)
    assert reading.tests == {f"{CLASS}::{test_id}": "passed"}
    assert definition_of(f"{CLASS}::{test_id}", source_of("Shop.Tests/Cart.cs", TESTS).tests)


def test_a_failure_in_set_up_is_told_apart_and_hides_no_error_of_the_compiler(tmp_path):
    own = f"at Shop.Cart.Add() in Cart.cs:line 3\nat {CLASS}.Adds(Int32 count) in /_/CartTests.cs:line 6"
    in_hook = f"at {CLASS}.Fill() in CartTests.cs:line 5"
    files = {"TestResults/a.trx": trx((CLASS, "Adds", "Adds", own), (CLASS, "Pays", "Pays", in_hook))}
    output = "Web/A.cs(3,9): error CS0103: The name 'x' does not exist [Web/Web.csproj]\n" * 2
    failures = reading_of(tmp_path, "dotnet-test", files, output).failures
    assert [(failure.path, failure.line, failure.in_set_up) for failure in failures if failure.path] == [
        ("CartTests.cs", 6, False),
        ("CartTests.cs", 5, True),
        ("Web/A.cs", 3, False),
    ]
    assert failures[-1].message == "CS0103: The name 'x' does not exist"


@pytest.mark.parametrize(
    ("member", "leaving"),
    [
        ("int Total => 3;", "return default;"),
        ("async Task Pay() { await Bank(); }", "return;"),
        ("Task<int> Later() => Bank();", "FromResult<int>(default);"),
        ("IEnumerable<int> All() { yield return 1; }", "yield break;"),
        ("void Find(out int found) { found = 1; }", "found = default; return;"),
    ],
)
def test_an_emptied_function_returns_what_its_type_allows(member, leaving):
    text = emptied("Cart.cs", f"class Cart {{ {member} }}")
    assert f"{leaving} }}" in text and not source_of("Cart.cs", text).root.has_error


def test_a_projects_name_tells_tests_from_the_product():
    tests = ["Shop.UnitTests/Helper.cs", "ShopTests/CartTest.cs", "Checks/CartTests.cs"]
    product = ["Clinic/BloodTest.cs", "Clinic/LabTests/Result.cs"]
    assert [path for path in tests + product if belongs_to_tests(path)] == tests


def test_each_new_package_sdk_and_source_is_seen():
    assert declared("A.csproj", project("Polly", sdk="MSTest.Sdk/4.0.0")) == {"Polly", "MSTest.Sdk"}
    assert declared("Directory.Packages.props", '<Project><PackageVersion Include="A"/></Project>') == {"A"}
    sources = (
        '<configuration><packageSources><add value="https://a.example"/></packageSources></configuration>'
    )
    assert declared("NuGet.Config", sources) == {"package index https://a.example"}
    assert declared(".config/dotnet-tools.json", '{"tools": {"dotnet-ef": {}}}') == {"dotnet-ef"}
    assert declared("other.props", "a=b") == set()


def test_the_architect_may_build_and_test_but_not_install(repo):
    repo.write(PROJECTS)
    expected = {
        "dotnet test tests/Shop.Tests --filter 'FullyQualifiedName~Cart'": "allow",
        "dotnet build -c Release": "allow",
        "dotnet new classlib -o src/Stock && dotnet sln add src/Stock": "allow",
        "dotnet add src/Shop reference src/Stock": "allow",
        "dotnet add src/Shop package Polly": "defer",
        "dotnet build -t:Publish": "defer",
        "dotnet ef database update": "defer",
        "dotnet add package Polly": "refuse",
        "dotnet new install Some.Templates": "refuse",
        "dotnet nuget push a.nupkg": "refuse",
    }
    assert verdicts(repo.root, found(repo).values(), expected) == expected


def test_a_web_project_is_served_unless_there_is_a_database(repo):
    repo.write({"Web/Web.csproj": project(sdk="Microsoft.NET.Sdk.Web")})
    [app] = find_apps(ProjectSurvey(repo.project))
    assert app.folder == "Web" and app.command.endswith('Web.csproj -- --urls "http://$HOST:$PORT"')
    repo.write({"Data/Data.csproj": project("Npgsql")})
    assert find_apps(ProjectSurvey(repo.project)) == []
