from tests.proofs.corpus.cases import swap
from tests.stacks.stack import Stack, Story
from tests.support.tools import conda_tool

CALC = """defmodule Calc do
  def add(a, b), do: a + b

  def half(a) do
    div(a, 2)
  end
end
"""
HALVES = '\n  test "halves" do\n    assert Calc.half(4) == 2\n  end\n'
TESTS = f"""defmodule CalcTest do
  use ExUnit.Case, async: true

  describe "add/2" do
    test "adds" do
      assert Calc.add(1, 2) == 3
    end
  end
{HALVES}end
"""


def install():
    no_spinning = "+sbwt none +sbwtdcpu none +sbwtdio none"  # which a busy machine cannot afford
    return {"PATH": str(conda_tool("elixir=1.19.5") / "bin"), "LANG": "C.UTF-8", "ERL_FLAGS": no_spinning}


def mix_file(name, settings):
    return f"defmodule {name}.MixProject do\n  use Mix.Project\n\n  def project, do: [{settings}]\nend\n"


def at_end(text):
    return lambda old: old.removesuffix("end\n") + f"\n{text}end\n"


def mix_stack(name, folder, checks, files):
    source, tests = f"{folder}lib/calc.ex", f"{folder}test/calc_test.exs"
    rounds = '  test "rounds: \\"up\\" $HOME" do\n    assert Calc.half(3) == 2\n  end\n'
    doubles = '  test "doubles" do\n    assert Calc.double(2) == 4\n  end\n'
    return Stack(
        name,
        files={
            f"{folder}mix.exs": mix_file("Calc", 'app: :calc, version: "0.1.0"'),
            f"{folder}test/test_helper.exs": "ExUnit.start()\n",
            source: CALC,
            tests: TESTS,
            **files,
        },
        checks=checks,
        bug_fix=Story(
            {source: swap("div(a,", "div(a + 1,"), tests: at_end(rounds)}, f'{tests}::rounds: "up" $HOME'
        ),
        feature=Story(
            {source: at_end("  def double(a),   do: 2 * a\n"), tests: at_end(doubles)}, f"{tests}::doubles"
        ),
        failing=Story({source: swap("a + b", "a - b")}, f"{tests}::add/2::adds", place=(tests, 6)),
        removed_test=Story({tests: swap(HALVES, "")}, f"{tests}::halves"),
        broken={f"{folder}lib/report.ex": "defmodule Report do\n  def all, do: nothing()\nend\n"},
        install=install,
    )


MIX = mix_stack(
    "mix", "", ["mix-format", "mix-test"], {".formatter.exs": '[inputs: ["{lib,test}/**/*.{ex,exs}"]]\n'}
)
UMBRELLA = mix_stack(
    "mix-umbrella",
    "apps/calc/",
    ["mix-test"],
    {
        "mix.exs": mix_file("Shop", 'apps_path: "apps"'),
        "apps/till/mix.exs": mix_file(
            "Till", 'app: :till, version: "0.1.0", deps: [{:calc, in_umbrella: true}]'
        ),
        "apps/till/test/test_helper.exs": "ExUnit.start()\n",
        "apps/till/test/till_test.exs": f"defmodule TillTest do\n  use ExUnit.Case\n{HALVES}end\n",
    },
)
STACKS = [MIX, UMBRELLA]
