"""Java and Kotlin, with none of their tools but where a test is marked."""

import os
import shlex
import subprocess
import time

import pytest

from tests.checks.helpers import found, settings
from tests.stacks.probing import declared, emptied, reading_of, source_of, verdicts
from tests.support.tools import conda_tool
from todori_core.checks.change import Change
from todori_core.checks.configuration import changed_configuration
from todori_core.checks.selection import narrowed_to
from todori_core.checks.touched_tests import definition_of
from todori_core.languages.jvm import Jvm
from todori_core.languages.table import TOOLS, belongs_to_tests, find_apps
from todori_core.workspace.git import Git
from todori_core.workspace.survey import ProjectSurvey


def pom(inside=""):
    return f'<project xmlns="http://maven.apache.org/POM/4.0.0"><groupId>shop</groupId>{inside}</project>'


def dependencies(*names):
    parts = (name.split(":") for name in names)
    entry = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId></dependency>"
    return f"<dependencies>{''.join(entry.format(*part) for part in parts)}</dependencies>"


CHECKSTYLE = """<build><plugins><plugin><artifactId>maven-checkstyle-plugin</artifactId>
<executions><execution><id>style</id><configuration/><goals><goal>check</goal></goals></execution></executions>
</plugin></plugins></build>"""
LAYOUTS = {
    "modules": (
        {
            "pom.xml": pom(
                f"<modules><module>core</module><module>web/pom.xml</module></modules>{CHECKSTYLE}"
            ),
            **dict.fromkeys(["core/pom.xml", "web/pom.xml", "core/src/it/one/pom.xml"], pom()),
        },
        {"maven-checkstyle": "mvn checkstyle:check@style", "maven-test": "mvn test"},
    ),
    "services that share a wrapper which is not executable": (
        {"mvnw": "", "orders/pom.xml": pom(), "stock/pom.xml": "<cut"},
        {"orders:maven-test": "sh ../mvnw test", "stock:maven-test": "sh ../mvnw test"},
    ),
    "both tools": ({"pom.xml": pom(), "build.gradle": ""}, {"maven-test": "mvn test"}),
    "subprojects": (
        {
            "settings.gradle.kts": 'include("app")',
            "build.gradle.kts": 'plugins {\n id("io.gitlab.arturbosch.detekt") version "1" apply false\n}',
            "app/build.gradle.kts": "plugins {\n alias(libs.spotless)\n checkstyle\n} // id 'ktlint'",
            "build-logic/settings.gradle.kts": "",
            "buildSrc/build.gradle.kts": "",
        },
        {
            "gradle-spotless": "gradle spotlessCheck",
            "gradle-checkstyle": "gradle checkstyleMain checkstyleTest",
            "gradle-test": "gradle test",
        },
    ),
    "multiplatform": ({"build.gradle.kts": "kotlin {\n  jvm()\n}"}, {"gradle-test": "gradle jvmTest"}),
    "flutter": ({"pubspec.yaml": "", "android/settings.gradle": "", "android/app/build.gradle": ""}, {}),
}


@pytest.mark.parametrize(("files", "commands"), LAYOUTS.values(), ids=LAYOUTS)
def test_each_build_gets_its_checks_once(repo, files, commands):
    repo.write(files)
    assert {name: check.command for name, check in found(repo).items()} == commands


def test_a_command_from_the_settings_is_read_by_test_and_can_be_narrowed(repo):
    repo.write(settings(all="./mvnw -q clean verify", jar="mvn package -DskipTests", style="mvn pmd:check"))
    checks = found(repo)
    assert [name for name, check in checks.items() if check.kind == "tests"] == ["all"]
    assert "-Dtest=a.BTest#c+" in narrowed_to(checks["all"], ["a.BTest::c"]).steps[0].text


@pytest.mark.parametrize(
    ("tool", "selection"),
    [
        ("maven-test", "-Dtest=a.BTest,a.BTest$In#many+many[*]"),
        ("gradle-test", "-Dtodori.tests=a.BTest,a.BTest$In.many"),
    ],
)
def test_a_name_that_is_no_plain_method_selects_its_class(tool, selection):
    check = TOOLS[tool].check(".", "")
    narrowed = narrowed_to(check, ["a.BTest::In::many[2]", "a.BTest::it's $(odd), !really*"])
    assert selection in shlex.split(narrowed.steps[0].text)
    assert narrowed_to(check, ["%regex(.*)::x"]) is None


KOTLIN_TEST = """package shop.cart

object Limits { const val MOST = 3 }

class CartTest {
    @BeforeEach
    fun fill() {}

    @Test
    fun `is empty (at first)`() {}

    @Nested
    inner class Full {
        @org.junit.jupiter.params.ParameterizedTest
        fun refuses(count: Int) = check(count > 3)
    }
}
"""


def junit(*cases):
    return f"<testsuite name='x'>{''.join(cases)}</testsuite>"


def case(name, inside="", class_name="shop.cart.CartTest"):
    return f"<testcase classname='{class_name}' name='{name}'>{inside}</testcase>"


def error(*frames):
    trace = "".join(f"\n\tat {frame}" for frame in frames)
    return f"<error type='java.lang.IllegalStateException' message='no'>no{trace}</error>"


def test_kotlins_tests_are_known_by_the_names_in_a_report(tmp_path):
    path = "app/src/test/kotlin/CartTest.kt"
    own = error("shop.cart.Cart.add(Cart.kt:3)", "app//shop.cart.CartTest$Full.refuses(CartTest.kt:15)")
    in_hook = error("shop.cart.CartTest.fill(CartTest.kt:7)", "org.junit.Runner.run(Runner.java:1)")
    report = junit(
        case("is empty (at first)()", in_hook), case("refuses(int)[1]", own, "shop.cart.CartTest$Full")
    )
    files = {path: KOTLIN_TEST, "app/build/test-results/test/TEST-x.xml": report}
    reading = reading_of(tmp_path, "gradle-test", files)
    assert [(item.key, item.path, item.line, item.in_set_up) for item in reading.failures] == [
        ("shop.cart.CartTest::is empty (at first)", path, 7, True),
        ("shop.cart.CartTest::Full::refuses[1]", path, 15, False),
    ]
    source = source_of(path, KOTLIN_TEST)
    assert [definition_of(test_id, source.tests) for test_id in reading.tests] == source.tests
    assert source.is_hook(7) and "org.junit" not in reading.failures[0].detail


def test_a_report_of_an_earlier_run_is_not_read(tmp_path):
    files = {"target/surefire-reports/TEST-x.xml": junit(case("adds"))}
    assert reading_of(tmp_path, "maven-test", files, started=time.time() + 60).tests is None


@pytest.mark.parametrize(
    ("tool", "output", "path"),
    [
        (
            "maven-test",
            "[ERROR] web/A.java:[3,9] cannot find symbol\n  symbol:   variable x\n"
            "[ERROR] Failed to execute goal a:maven-compiler-plugin:3:compile (c) on project web: Error\n"
            "[ERROR] web/A.java:[3,9] cannot find symbol\n[ERROR]   symbol:   variable x\n",
            "web/A.java",
        ),
        (
            "gradle-test",
            "w: web/B.kt:1:1 Unused\ne: web/A.kt:3:9 Unresolved reference 'x'.\n"
            "Execution failed for task ':web:compileKotlin'.\n> Compilation error\n",
            "web/A.kt",
        ),
    ],
)
def test_an_old_failing_test_hides_no_module_that_does_not_compile(tmp_path, tool, output, path):
    files = {"core/target/surefire-reports/TEST-x.xml": junit(case("adds", error()))}
    failures = reading_of(tmp_path, tool, files, output).failures
    assert [(failure.path, failure.line) for failure in failures if failure.path] == [(path, 3)]


def test_a_source_set_tells_tests_from_the_product():
    tests = ["src/test/java/a/Helper.java", "app/src/androidTest/kotlin/A.kt", "src/testFixtures/java/A.java"]
    product = ["src/main/java/shop/spec/Paid.java", "src/main/java/shop/BloodTest.java"]
    assert [path for path in tests + product if belongs_to_tests(path)] == tests


def test_each_new_dependency_plugin_and_repository_is_seen():
    repository = "<repositories><repository><url>https://jars.example</url></repository></repositories>"
    inside = dependencies("a.b:c", "${project.groupId}:core") + repository + CHECKSTYLE
    assert declared("pom.xml", pom(inside)) == {
        *("a.b:c", "org.apache.maven.plugins:maven-checkstyle-plugin", "package index https://jars.example"),
    }
    script = """plugins { id("java"); id("x.lint") version "1"; kotlin("jvm") }
        repositories { maven { url = uri("https://jars.example") } }
        dependencies {
            implementation("a.b:c:$version") // not "d:e:1"
            api group: 'f', name: 'g'
            implementation(project("lib:core"))
        }"""
    assert declared("app/build.gradle.kts", script) == {
        *("x.lint", "org.jetbrains.kotlin.jvm", "a.b:c", "f:g", "package index https://jars.example"),
    }
    catalog = '[libraries]\na = "a:b:1"\nc = {module = "c:d"}\ne = {group = "e", name = "f"}\n'
    catalog += '[plugins]\ng = "g.h:1"'
    assert declared("gradle/libs.versions.toml", catalog) == {"a:b", "c:d", "e:f", "g.h"}
    with pytest.raises(ValueError, match="unclosed"):
        declared("pom.xml", "<project")


def test_skipping_the_tests_in_a_pom_is_a_concern_and_a_dependency_is_not(repo):
    def concerns(inside):
        repo.commit({"pom.xml": pom(inside)})
        return list(changed_configuration(Change(Git(repo.root), "HEAD~", "HEAD"), []))

    repo.commit({"pom.xml": pom("<properties/>")})
    assert concerns(f"<properties/>{dependencies('a:b')}") == []
    assert "properties.skip*" in concerns("<properties><skipTests>true</skipTests></properties>")[0]


def test_the_architect_may_build_and_test_but_not_publish(repo):
    repo.write({"mvnw": "", "pom.xml": pom(), "app/gradlew": "", "app/build.gradle": ""})
    for wrapper in ("mvnw", "app/gradlew"):
        (repo.root / wrapper).chmod(0o755)
    expected = {
        "./mvnw -q -pl core -am test -Dtest='CartTest#adds'": "allow",
        "cd app && ./gradlew :core:test --tests shop.CartTest": "allow",
        "./mvnw test exec:exec": "defer",
        "./mvnw test -Dtest deploy": "defer",
        "./mvnw test -DargLine=-javaagent:x.jar": "defer",
        "cd app && ./gradlew test -I other.gradle": "defer",
        "other/mvnw test": "defer",
        "./mvnw clean install": "refuse",
        "mvn -B deploy": "refuse",
        "cd app && ./gradlew publish": "refuse",
    }
    assert verdicts(repo.root, found(repo).values(), expected) == expected


def test_spring_boot_is_served_unless_it_has_a_database(repo):
    repo.write({"pom.xml": pom(dependencies("s:spring-boot-starter-web"))})
    [app] = find_apps(ProjectSurvey(repo.project))
    assert app.command == 'SERVER_ADDRESS="$HOST" SERVER_PORT="$PORT" mvn spring-boot:run'
    repo.write({"pom.xml": pom(dependencies("s:spring-boot-starter-web", "s:spring-boot-starter-data-jpa"))})
    assert find_apps(ProjectSurvey(repo.project)) == []


def test_gradle_gets_a_home_of_its_own_where_the_users_is_read_only(tmp_path, monkeypatch):
    download = "wrapper/dists/gradle-9-bin/key"
    for folder in (f"{download}/gradle-9", "caches/modules-2"):
        (tmp_path / "home" / folder).mkdir(parents=True)
    (tmp_path / "home" / download / "gradle-9-bin.zip.lck").touch()
    monkeypatch.setenv("GRADLE_USER_HOME", str(tmp_path / "home"))
    assert "GRADLE_USER_HOME" not in Jvm().cache_variables(tmp_path)
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    variables = Jvm().cache_variables(tmp_path)
    assert os.listdir(f"{variables['GRADLE_USER_HOME']}/{download}") == ["gradle-9"]
    assert variables["GRADLE_RO_DEP_CACHE"] == str(tmp_path / "home/caches")


KOTLIN_CART = """package shop

import kotlin.math.max

class Cart(private val prices: List<Int>) {
    init {
        require(prices.isNotEmpty())
    }

    val size: Int
        get() = prices.size

    fun total() = prices.sum() // its type is not said
    fun name(): String { return "cart" }
    fun dearest(): Int = max(prices.max(), 0)
    fun copy() = Cart(prices)
    fun show() { println("shown") }
    suspend fun later(): Boolean = true
}"""
KOTLIN_MAIN = """package shop
fun main() = with(Cart(listOf())) { show(); print(listOf(size, total(), name(), dearest(), copy())) }
"""


@pytest.mark.stacks
def test_emptied_kotlin_compiles_and_returns_nothing(tmp_path):
    programs = conda_tool("kotlin=2.3.20") / "libexec/kotlin/bin"
    (tmp_path / "Cart.kt").write_text(emptied("src/main/kotlin/Cart.kt", KOTLIN_CART))
    (tmp_path / "Main.kt").write_text(KOTLIN_MAIN)
    compiling = [programs / "kotlinc", "-Werror", "Cart.kt", "Main.kt", "-include-runtime", "-d", "shop.jar"]
    subprocess.run(compiling, cwd=tmp_path, check=True)
    assert subprocess.check_output(["java", "-jar", "shop.jar"], cwd=tmp_path) == b"[0, 0, , 0, null]"
