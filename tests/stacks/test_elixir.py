"""Elixir. Only the tests that are marked need it installed."""

import os
import shlex
import urllib.request

import pytest

from tests.checks.helpers import found, run, settings
from tests.stacks.cases import elixir
from tests.stacks.probing import declared, emptied, reading_of, source_of, verdicts
from todori_core.app.running import running_app
from todori_core.app.trouble import SetUpError
from todori_core.checks.execution import run_once
from todori_core.checks.selection import narrowed_to
from todori_core.checks.touched_tests import definition_of
from todori_core.languages.elixir import Elixir
from todori_core.languages.elixir.phoenix import phoenix_app
from todori_core.workspace.checkouts.gate import gate_checkout
from todori_core.workspace.survey import ProjectSurvey

PHOENIX = """defmodule Shop.MixProject do
  @tools [{:credo, "~> 1.7", only: [:dev, :test], runtime: false}]
  def project, do: [app: :shop, deps: deps(), aliases: [test: ["ecto.create --quiet", "test"]]]
  def application, do: [mod: {Shop.Application, []}, env: [{:port, 4000}]]

  defp deps do
    [
      {:phoenix, "~> 1.8"},
      # {:old, "~> 1.0"},
      {:icons, github: "shop/icons", tag: "v2", app: false},
      {:money, "~> 5.0", hex: :ex_money},
      {:core, in_umbrella: true}
    ] ++ @tools
  end
end
"""


@pytest.fixture
def with_mix(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/mix").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)


def test_phoenix_needs_its_packages(repo, with_mix):
    files = {"mix.exs": PHOENIX, ".formatter.exs": "[]", "test/a_test.exs": "", "bench/mix.exs": ""}
    repo.write(files | {"config/dev.exs": "config :shop, Endpoint,\n  http: [port: 4000]", "mix.lock": ""})
    assert [check.missing for check in found(repo).values()] == [
        "Its packages are not installed. Run: mix deps.get"
    ]
    repo.write({"deps/phoenix/mix.exs": "", "deps/phoenix/test/a_test.exs": ""})
    assert list(found(repo)) == ["mix-format", "credo", "mix-test"]
    assert list(Elixir().start_commands(ProjectSurvey(repo.project))) == ["mix phx.server"]


def test_an_umbrella_stands_for_its_applications(repo, with_mix):
    repo.write({f"server/{path}": text for path, text in elixir.UMBRELLA.files.items()} | {"cli/mix.exs": ""})
    assert list(found(repo)) == ["cli:mix-compile", "server:mix-test"]
    [step] = Elixir().install_steps(repo.root, repo.root / "server/apps/calc/mix.exs")
    assert step.cwd == repo.root / "server"


def test_each_state_of_the_migrations_has_its_own_database(repo, with_mix, tmp_path):
    def suffix(migration):
        repo.write({"mix.exs": PHOENIX, "test/a_test.exs": "", "priv/repo/migrations/1_a.exs": migration})
        variables = Elixir().run_variables(found(repo)["mix-test"], repo.root, tmp_path, tmp_path)
        return variables["MIX_TEST_PARTITION"]

    assert suffix("one") == suffix("one") != suffix("two")


def test_a_command_from_the_settings_reports_and_selects(repo, with_mix):
    repo.write(settings(tests="mix test --warnings-as-errors"))
    [step] = narrowed_to(found(repo)["tests"], ["test/a_test.exs::pay/1::it's $(free)"]).steps
    words = shlex.split(step.text)
    assert words[0] == "MIX_ENV=test" and "--only=test:test pay/1 it's $(free)" in words
    assert {"Todori.Formatter", "--warnings-as-errors", "test/a_test.exs"} <= set(words)


def test_a_name_may_be_computed():
    code = 'describe "sizes" do\n for n <- 1..2 do\n test "takes #{n} items", do: :ok\n end\nend'
    tests = source_of("api/test/a_test.exs", code).tests
    assert definition_of("test/a_test.exs::sizes::takes 2 items", tests)
    assert not definition_of("test/a_test.exs::sizes::takes 2", tests)


def test_a_further_clause_is_no_new_name():
    source = source_of("a.ex", "defmodule A.Cart do\n def ok?(0), do: 0\n def ok?(n) when n > 0, do: 1\nend")
    assert Elixir().defined_names(source.root) == ["ok", "Cart"]


def test_a_migration_is_never_emptied():
    code = "def change do\n create table(:carts)\nend"
    assert emptied("priv/repo/migrations/1_carts.exs", code) == code != emptied("lib/cart.ex", code)


def test_only_what_deps_leads_to_is_declared():
    assert declared("mix.exs", PHOENIX) == {"phoenix", "icons shop/icons", "ex_money", "credo"}
    with pytest.raises(ValueError, match="parse"):
        declared("mix.exs", PHOENIX[:-30])


@pytest.mark.parametrize(
    ("tool", "output", "line"),
    [
        ("mix-test", "** (CompileError) lib/a.ex:3: undefined function b/0\n", 3),
        ("mix-test", "== Compilation error in file lib/a.ex ==\n** (ArgumentError) no\n", None),
        ("credo", "lib/a.ex:3:11: R: Modules should have a @moduledoc tag.\n", 3),
        ("mix-format", "The following files are not formatted:\n\n  * lib/a.ex\n", None),
    ],
)
def test_complaints_have_a_place(tmp_path, tool, output, line):
    [failure] = reading_of(tmp_path, tool, {}, output).failures
    assert (failure.path, failure.line) == ("lib/a.ex", line)


def test_the_architect_may_test_and_generate_but_not_migrate(repo, with_mix):
    repo.write(elixir.MIX.files)
    expected = {
        "mix test test/calc_test.exs:5 --trace": "allow",
        "mix format lib/calc.ex": "allow",
        "mix phx.gen.live Shop Cart carts user_id:references:users": "allow",
        "mix ecto.gen.migration add_carts": "allow",
        "mix ecto.migrate": "defer",
        "MIX_ENV=dev mix test": "defer",
        "mix run -e 1": "defer",
        "mix deps.get": "refuse",
        "mix hex.publish": "refuse",
    }
    assert verdicts(repo.root, found(repo).values(), expected) == expected


EVERY_KIND = {
    "lib/calc.ex": '''defmodule Calc do
  @doc """
      iex> Calc.add(1, 1)
      2
  """
  def add(a, b) when is_integer(a) do
    a + b # a comment
  rescue
    _ -> 0
  end

  def name(%{name: name}), do: name
end
''',
    "test/calc_test.exs": """defmodule CalcTest do
  use ExUnit.Case, parameterize: [%{size: 1}]
  doctest Calc
  test "größe [1]", do: assert(Calc.name(%{name: 1}) == 1)
  @tag :skip
  test "later", do: :ok
end

defmodule UnreadyTest do
  use ExUnit.Case
  setup_all do: raise("no database")
  test "waits", do: :ok
end
""",
}


@pytest.fixture(scope="session")
def installed():
    return elixir.install()


@pytest.fixture
def with_elixir(installed, monkeypatch):
    for name, value in installed.items():
        monkeypatch.setenv(name, value, prepend=os.pathsep if name == "PATH" else None)


@pytest.mark.stacks
def test_every_kind_of_test_is_read_selected_and_fails_when_emptied(with_elixir, repo):
    repo.commit(elixir.MIX.files | EVERY_KIND)
    check = found(repo)["mix-test"]
    passing = [f"test/calc_test.exs::{name}[size: 1]" for name in ("doctest Calc.add/2", "größe [1]")]
    result = run(repo, checks=[check])["mix-test"]
    assert [name for name, outcome in result.tests.items() if outcome == "passed"] == passing
    assert [(failure.key, failure.in_set_up) for failure in result.failures] == [
        ("test/calc_test.exs::waits", True)
    ]
    repo.commit({"lib/calc.ex": emptied("lib/calc.ex", EVERY_KIND["lib/calc.ex"])})
    with gate_checkout(repo.project, "HEAD") as checkout:
        result = run_once(checkout, narrowed_to(check, passing))
    assert [failure.key for failure in result.failures] == passing, result.output


# Modules with the functions by which Phoenix's and Ecto's are known.
LIKE_PHOENIX = r"""
defmodule Shop.Repo do
  def __adapter__, do: config()[:adapter]
  def config, do: Application.fetch_env!(:shop, __MODULE__)
end

defmodule Shop.Router do
  def __routes__, do: [%{verb: :get, path: "/carts/:id"}, %{verb: :post, path: "/carts"}]
end

defmodule Shop.Endpoint do
  def __sockets__, do: []

  def start(_type, _arguments) do
    [ip: ip, port: port] = Application.fetch_env!(:shop, __MODULE__)[:http]
    {:ok, listener} = :gen_tcp.listen(port, ip: ip, active: false)
    Task.start_link(fn -> serve(listener) end)
  end

  defp serve(listener) do
    {:ok, socket} = :gen_tcp.accept(listener)
    :gen_tcp.recv(socket, 0)
    :gen_tcp.send(socket, "HTTP/1.0 200 OK\r\n\r\n" <> Shop.Repo.config()[:database])
    :gen_tcp.close(socket)
    serve(listener)
  end
end
"""
CONFIGURATION = """import Config
config :shop, Shop.Endpoint, http: [port: 4000]
config :shop, Shop.Repo, adapter: Ecto.Adapters.{}, database: {}
"""


@pytest.mark.stacks
def test_phoenix_is_served_only_on_a_database_of_its_own(with_elixir, repo):
    project = 'app: :shop, version: "0.1.0"]\n  def application, do: [mod: {Shop.Endpoint, []}'
    sqlite = CONFIGURATION.format("SQLite3", 'Path.expand("../shop.db", __DIR__)')
    repo.commit(
        {
            "mix.exs": elixir.mix_file("Shop", project),
            "lib/shop.ex": LIKE_PHOENIX,
            "config/config.exs": sqlite,
        }
    )
    app = phoenix_app(".", "", [], "")
    with running_app(repo.project, "HEAD", app) as running, urllib.request.urlopen(running.origin) as page:
        assert page.read().decode() == str(running.copies[0].folder / "shop.db")
        assert running.listed_routes() == ["/carts/*"]
    repo.commit({"config/config.exs": CONFIGURATION.format("Postgres", '"shop_dev"')})
    with (
        pytest.raises(SetUpError, match="postgres database shop_dev"),
        running_app(repo.project, "HEAD", app),
    ):
        pass
