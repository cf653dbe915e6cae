import pytest

from tests.checks.helpers import found
from todori_core.checks.change import Source
from todori_core.checks.touched_tests import definition_of
from todori_core.languages.ruby import Ruby
from todori_core.languages.table import belongs_to_tests
from todori_core.workspace.dependencies import added_dependencies
from todori_core.workspace.git import Git

RUBY = Ruby()


@pytest.fixture
def bundle(tmp_path, monkeypatch):
    """Finding checks only asks whether Ruby and the gems are there."""
    for name in ("ruby", "bundle"):
        (tmp_path / name).write_text("#!/bin/sh\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    return tmp_path / "bundle"


def gemfile(*names):
    return 'source "https://rubygems.org"\n' + "".join(f'gem "{name}"\n' for name in names)


@pytest.mark.parametrize(
    ("gems", "paths", "commands"),
    [
        (["rubocop-rails-omakase"], ".rubocop.yml bin/rails test/a_test.rb", ["rubocop", "bin/rails test"]),
        (
            ["rspec-rails", "standard"],
            "bin/rails spec/a_spec.rb test/a_test.rb",
            ["standardrb --no-fix", "rspec"],
        ),
        (["minitest", "rake"], ".rubocop.yml spec/a_spec.rb", ["rake test"]),
    ],
)
def test_the_checks_of_usual_layouts(repo, bundle, gems, paths, commands):
    files = {"Gemfile": gemfile(*gems), "Rakefile": "Rake::TestTask.new(:test)"}
    repo.write({**files, **dict.fromkeys(paths.split(), "")})
    listed = [check.command.removeprefix("bundle exec ") for check in found(repo).values()]
    assert listed == ["ruby -c", *commands]


def test_missing_gems_are_named_with_their_mend(repo, bundle):
    bundle.write_text("#!/bin/sh\nexit 1\n")
    repo.write({"api/Gemfile": gemfile("rspec"), "api/spec/a_spec.rb": ""})
    assert found(repo)["api:rspec"].missing.endswith("Run `bundle install` in api.")


def test_a_gemfile_for_another_stacks_tool_calls_for_nothing(repo, bundle):
    repo.write({"Gemfile": gemfile("cocoapods"), "ios/helper.rb": ""})
    assert found(repo) == {}


def test_a_new_gem_or_source_needs_approval(repo):
    before = repo.commit({"Gemfile": gemfile("rails", "pg")})
    more = """
        gem "pg", github: "someone/pg"
        source("https://gems.example.com") { gem :private }
        group(:test) { gem "rspec", "~> 3.0" }
    """
    after = repo.commit({"Gemfile": gemfile("rails") + more, "a.gemspec": 's.add_dependency "rack".freeze'})
    assert added_dependencies(Git(repo.root), before, after) == [
        *("package index (https://gems.example.com)", "pg (someone/pg)"),
        *("private (https://gems.example.com)", "rack", "rspec"),
    ]


def test_each_way_to_write_a_test_is_matched_to_its_id():
    text = b"""
    module Shop
      RSpec.describe Cart, "#total", type: :model do
        it 'isn\\'t "zero"' do end
        [1, 2].each { |count| it("holds #{count} items") {} }
        it { is_expected.to be_valid }
      end
      shared_examples("a list") { it("sorts") {} }
      class CartTest < ActiveSupport::TestCase
        test("adds  up") {}
        def test_clears; end
        def test_helper(cart); end
      end
    end
    """
    names = [
        'Shop::Cart#total::isn\'t "zero"',
        "Shop::Cart#total::holds 2 items",
        "Shop::Cart#total::it { is_expected.to be_valid }[2]",
        "Shop::Cart::behaves like a list::sorts",
        "Shop::CartTest::test_adds_up",
        "Shop::CartTest::test_clears",
    ]
    tests = Source("spec/cart_spec.rb", text, RUBY).tests
    assert [definition_of(f"spec/cart_spec.rb::{name}", tests) for name in names] == tests


def test_a_model_with_a_tests_name_is_product_code():
    assert not belongs_to_tests("app/models/ab_test.rb") and belongs_to_tests("cart_test.rb")


def test_a_call_on_nil_is_a_failure_and_no_missing_name():
    assert RUBY.misses_a_name("NoMethodError: undefined method 'total' for an instance of Cart")
    assert not RUBY.misses_a_name("NoMethodError: undefined method `total' for nil:NilClass")
