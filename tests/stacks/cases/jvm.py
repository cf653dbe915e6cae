"""JUnit 5 from Debian's Maven repository, so that neither tool needs the network."""

import shutil
from pathlib import Path

from tests.proofs.corpus.cases import swap
from tests.stacks.stack import Stack, Story
from tests.support.tools import TOOLS, conda_tool, debian_packages

REPOSITORY = "/usr/share/maven-repo"
SOURCE, TESTS = "src/main/java/shop/Calc.java", "src/test/java/shop/CalcTest.java"
POM = """<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
  <properties>
    <maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target>
  </properties>
  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>debian</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
  <build><plugins>
    <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.0</version></plugin>
    <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.10.1</version></plugin>
    <plugin><artifactId>maven-surefire-plugin</artifactId><version>2.22.3</version></plugin>
  </plugins></build>
</project>
"""
BUILD = f"""plugins {{ id 'java' }}
repositories {{ maven {{ url = uri('{REPOSITORY}') }} }}
dependencies {{
    testImplementation 'org.junit.jupiter:junit-jupiter:debian'
    testRuntimeOnly 'org.junit.platform:junit-platform-launcher:debian'
}}
test {{ useJUnitPlatform() }}
"""
CALC = """package shop;

class Calc {
    static int add(int a, int b) { return a + b; }

    static double half(int a) { return a / 2; }
}
"""
HALVES = "    @Test void halves() { assertEquals(2, Calc.half(4)); }\n"
CALC_TEST = f"""package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisplayName("The calculator")
class CalcTest {{
    @Test
    @DisplayName("adds (two) numbers")
    void adds() {{
        assertEquals(3, Calc.add(1, 2));
    }}

    @ParameterizedTest
    @ValueSource(ints = {{1, 2}})
    void keeps(int a) {{ assertEquals(a, Calc.add(a, 0)); }}

{HALVES}
    @Nested
    class Odd {{
        @Test void zero() {{ assertEquals(0, Calc.half(0)); }}
    }}
}}
"""
MONEY = """package shop;

class Money {
    private final int cents;

    Money(int cents) {
        if (cents < 0) throw new IllegalArgumentException();
        this.cents = cents;
    }

    int doubled() { return 2 * cents; }
}
"""
ROUNDS = "@Test void keepsTheHalf() { assertEquals(1.5, Calc.half(3)); }\n        @Test void zero"
DOUBLES = """    @ParameterizedTest
    @ValueSource(ints = 2)
    void doubles(int a) { assertEquals(4, new Money(a).doubled()); }
"""


def install_junit():
    plugins = ("libmaven-compiler-plugin-java", "libmaven-resources-plugin-java", "libsurefire-java")
    debian_packages("default-jdk-headless", "maven", "junit5", *plugins)


def dangling_links(folder, names):
    return [name for name in names if not Path(folder, name).exists()]


def install_maven():
    """Maven writes notes into its repository, so it gets a copy."""
    install_junit()
    copy = TOOLS / "maven-repository"
    if not (copy / "installed").exists():
        shutil.copytree(REPOSITORY, copy, ignore=dangling_links, dirs_exist_ok=True)
        (copy / "installed").touch()
    return {"MAVEN_OPTS": f"-Dmaven.repo.local={copy} -XX:TieredStopAtLevel=1"}


def install_gradle():
    install_junit()
    return {"PATH": str(conda_tool("gradle=9.3.1") / "bin"), "GRADLE_USER_HOME": str(TOOLS / "gradle-home")}


def java_stack(name, build_files, install):
    return Stack(
        name,
        files={**build_files, SOURCE: CALC, TESTS: CALC_TEST},
        checks=[f"{name}-test"],
        bug_fix=Story(
            {SOURCE: swap("a / 2", "a / 2.0"), TESTS: swap("@Test void zero", ROUNDS)},
            "shop.CalcTest::Odd::keepsTheHalf",
        ),
        feature=Story(
            {"src/main/java/shop/Money.java": MONEY, TESTS: swap(HALVES, HALVES + DOUBLES)},
            "shop.CalcTest::doubles[1]",
        ),
        failing=Story({SOURCE: swap("a + b", "a - b")}, "shop.CalcTest::adds", place=(TESTS, 14)),
        removed_test=Story({TESTS: swap(HALVES, "")}, "shop.CalcTest::halves"),
        broken={"src/main/java/shop/Report.java": "package shop;\n\nclass Report { int total = missing; }\n"},
        install=install,
    )


QUICK_START = "org.gradle.jvmargs=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC\n"
STACKS = [
    java_stack("maven", {"pom.xml": POM, ".mvn/maven.config": "--offline\n"}, install_maven),
    java_stack("gradle", {"build.gradle": BUILD, "gradle.properties": QUICK_START}, install_gradle),
]
