"""The real SDK and VSTest. xUnit comes only from NuGet, so a small adapter of our own runs each [Fact]."""

import os
import subprocess

from tests.proofs.corpus.cases import swap
from tests.stacks.stack import Stack, Story
from tests.support.tools import TOOLS, conda_tool

SOURCE, TESTS = "src/Shop/Calc.cs", "tests/Shop.Tests/CalcTests.cs"
NO_SOURCES = "<configuration><packageSources><clear /></packageSources></configuration>\n"
ADAPTER = """using System.Reflection;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;

public class FactAttribute : Attribute { }

public static class Assert
{
    public static void Equal(double wanted, double found)
    {
        if (wanted != found) throw new Exception($"Expected {wanted}, but found {found}");
    }
}

[FileExtension(".dll"), DefaultExecutorUri("executor://small"), ExtensionUri("executor://small")]
public class Adapter : ITestDiscoverer, ITestExecutor
{
    public void DiscoverTests(
        IEnumerable<string> files, IDiscoveryContext run, IMessageLogger log, ITestCaseDiscoverySink sink) { }
    public void RunTests(IEnumerable<TestCase> tests, IRunContext run, IFrameworkHandle handle) { }
    public void Cancel() { }

    public void RunTests(IEnumerable<string> files, IRunContext run, IFrameworkHandle handle)
    {
        var filter = run.GetTestCaseFilter(["FullyQualifiedName"], _ => null);
        foreach (var file in files)
        foreach (var method in Assembly.LoadFrom(file).GetTypes().SelectMany(type => type.GetMethods()))
        {
            var name = $"{method.ReflectedType.FullName}.{method.Name}";
            var test = new TestCase(name, new Uri("executor://small"), file);
            if (!method.IsDefined(typeof(FactAttribute)) || filter?.MatchTestCase(test, _ => name) == false)
                continue;
            var result = new TestResult(test) { Outcome = TestOutcome.Passed };
            try { method.Invoke(Activator.CreateInstance(method.ReflectedType), null); }
            catch (TargetInvocationException error)
            {
                result.Outcome = TestOutcome.Failed;
                result.ErrorMessage = error.InnerException.Message;
                result.ErrorStackTrace = error.InnerException.StackTrace;
            }
            handle.RecordResult(result);
        }
    }
}
"""
HALVES = "    [Fact]\n    public void Halves() => Assert.Equal(2, Calc.Half(4));\n"
CALC = """namespace Shop;

public static class Calc
{
    public static int Add(int a, int b) => a + b;

    public static double Half(int a) => a / 2;
}
"""
CALC_TESTS = f"""namespace Shop.Tests;

public class CalcTests
{{
    [Fact]
    public void Adds()
    {{
        Assert.Equal(3, Calc.Add(1, 2));
    }}

{HALVES}}}
"""
ODD = "    public class Odd { [Fact] public void Rounds() => Assert.Equal(1.5, Calc.Half(3)); }\n"
DOUBLES = "    [Fact]\n    public void Doubles() => Assert.Equal(4, new Money(2).Doubled);\n"
# A function of each shape, since all of them must still compile when they are emptied.
MONEY = """namespace Shop;

public class Money(int cents)
{
    public int Doubled => 2 * cents;
    public string Name { get { return "money"; } set => Console.Write(value); }
    public bool TryGet(out int found) { found = cents; return true; }
    public IEnumerable<int> Parts() { yield return cents; }
    public Task<int> Later() => Task.FromResult(cents);
    public async Task Wait() => await Later();
    public void Refuse() => throw new InvalidOperationException();
    public static Money operator +(Money a, Money b) => a;
}
"""


def project(properties="", items=""):
    return f"""<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net10.0</TargetFramework><ImplicitUsings>enable</ImplicitUsings>{properties}
  </PropertyGroup>
  <ItemGroup>{items}</ItemGroup>
</Project>
"""


def install():
    root, folder = conda_tool("dotnet-sdk=10.0.401") / "lib/dotnet", TOOLS.resolve() / "dotnet-adapter"
    adapter = folder / "out/Small.TestAdapter.dll"
    variables = {
        "DOTNET_ROOT": str(root),
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
        "DOTNET_TieredPGO": "0",
    }
    if not adapter.exists():
        model = "$(MSBuildExtensionsPath)/Microsoft.VisualStudio.TestPlatform.ObjectModel.dll"
        folder.mkdir(exist_ok=True)
        (folder / "Small.TestAdapter.csproj").write_text(project(items=f'<Reference Include="{model}" />'))
        (folder / "Adapter.cs").write_text(ADAPTER)
        (folder / "nuget.config").write_text(NO_SOURCES)
        quiet = {"DOTNET_CLI_HOME": str(folder), "DOTNET_CLI_TELEMETRY_OPTOUT": "1"}
        quiet["DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE"] = "1"
        command = [root / "dotnet", "build", "--disable-build-servers", "-o", "out"]
        subprocess.run(command, cwd=folder, env=os.environ | variables | quiet, check=True)
    return {**variables, "PATH": str(root), "SMALL_ADAPTER": str(adapter)}


PROJECTS = {
    "src/Shop/Shop.csproj": project(
        "<Nullable>enable</Nullable><TreatWarningsAsErrors>true</TreatWarningsAsErrors>"
    ),
    "src/Report/Report.csproj": project(),
    "tests/Shop.Tests/Shop.Tests.csproj": project(
        "<IsTestProject>true</IsTestProject><EnableDynamicLoading>true</EnableDynamicLoading>",
        '<ProjectReference Include="../../src/Shop/Shop.csproj" /><Reference Include="$(SMALL_ADAPTER)" />'
        '<Reference Include="$(MSBuildExtensionsPath)/testhost.dll" />',
    ),
}
SOLUTION = "".join(
    ["<Solution>\n", *(f'  <Project Path="{path}" />\n' for path in PROJECTS), "</Solution>\n"]
)
STACKS = [
    Stack(
        "vstest",
        files={
            **PROJECTS,
            "Shop.slnx": SOLUTION,
            "nuget.config": NO_SOURCES,
            "Directory.Build.rsp": "-maxcpucount:1\n",
            SOURCE: CALC,
            TESTS: CALC_TESTS,
        },
        checks=["dotnet-test", "dotnet-build"],
        bug_fix=Story(
            {SOURCE: swap("a / 2", "a / 2.0"), TESTS: swap(HALVES, HALVES + ODD)},
            "Shop.Tests.CalcTests::Odd::Rounds",
        ),
        feature=Story(
            {"src/Shop/Money.cs": MONEY, TESTS: swap(HALVES, HALVES + DOUBLES)},
            "Shop.Tests.CalcTests::Doubles",
        ),
        failing=Story({SOURCE: swap("a + b", "a - b")}, "Shop.Tests.CalcTests::Adds", place=(TESTS, 8)),
        removed_test=Story({TESTS: swap(HALVES, "")}, "Shop.Tests.CalcTests::Halves"),
        broken={"src/Report/Totals.cs": "class Totals { int total = missing; }\n"},
        install=install,
    )
]
