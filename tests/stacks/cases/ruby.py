import subprocess
from dataclasses import replace

from tests.proofs.corpus.cases import swap
from tests.stacks.stack import Stack, Story
from tests.support.tools import conda_tool, debian_packages

END = "  # end\n"


def adding(text):
    return swap(END, text + END)


def install():
    debian_packages("ruby", "bundler", "rake", "ruby-rspec", "ruby-minitest", "rubocop")
    return {}


def install_newest():
    """Ruby 4 comes with Minitest 6, which has no plugins unless they are asked for."""
    return {"PATH": str(conda_tool("ruby=4.0.6") / "bin")}


def install_rails():
    debian_packages("ruby-rails", "ruby-sqlite3", "puma")
    return install()


def lock_gems(repo):
    """The Gemfile names no source, so Bundler takes the gems that are installed."""
    subprocess.run(["bundle", "lock", "--local"], cwd=repo.root, check=True, capture_output=True)
    repo.git("add", "Gemfile.lock")
    repo.git("commit", "--message", "Lock the gems")


def set_up_rails(repo):
    (repo.root / "bin/rails").chmod(0o755)
    repo.git("add", "bin/rails")
    lock_gems(repo)


SOURCE, SPEC, TESTS = "lib/calc.rb", "spec/calc_spec.rb", "test/calc_test.rb"
CALC = f"""class Calc
  def add(one, other)
    one + other
  end

  def half(number)
    number / 2
  end
{END}end
"""
FIX, DOUBLE = swap("/ 2", "/ 2.0"), adding("\n  def double(number) = 2 * number\n")
BREAK, BROKEN = swap("one + other", "one - other"), {"lib/report.rb": "class Report\n  def (\nend\n"}
IT_HALVES = "  it { expect(subject.half(4)).to eq 2 }\n"
RSPEC = Stack(
    "rspec",
    files={
        "Gemfile": 'gem "rspec"\ngem "rubocop"\n',
        ".rspec": "--order random\n--fail-fast\n",
        ".rubocop.yml": "AllCops: {DisabledByDefault: true, TargetRubyVersion: 3.1}\nLint: {Enabled: true}\n",
        SOURCE: CALC,
        SPEC: f"""require "calc"

RSpec.describe Calc do
  describe "#add" do
    it "adds" do
      expect(subject.add(1, 2)).to eq 3
    end
  end
{IT_HALVES}{END}end
""",
    },
    checks=["ruby-syntax", "rubocop", "rspec"],
    bug_fix=Story(
        {SOURCE: FIX, SPEC: adding("""  it("it's $(odd) é") { expect(subject.half(3)).to eq 1.5 }\n""")},
        f"{SPEC}::Calc::it's $(odd) é",
    ),
    feature=Story(
        {SOURCE: DOUBLE, SPEC: adding('  it("doubles") { expect(subject.double(2)).to eq 4 }\n')},
        f"{SPEC}::Calc::doubles",
    ),
    failing=Story({SOURCE: BREAK}, f"{SPEC}::Calc::#add::adds", place=(SPEC, 6)),
    removed_test=Story({SPEC: swap(IT_HALVES, "")}, f"{SPEC}::Calc::{IT_HALVES.strip()}"),
    broken=BROKEN,
    install=install,
    set_up=lock_gems,
)

TEST_HALF = "  def test_half = assert_equal(2, Calc.new.half(4))\n"
MINITEST = Stack(
    "minitest",
    files={
        "Gemfile": 'gem "minitest"\ngem "rake"\n',
        "Rakefile": 'require "rake/testtask"\nRake::TestTask.new { |one| one.pattern = "test/*_test.rb" }\n',
        SOURCE: CALC,
        TESTS: f"""require "minitest/autorun"
require "calc"

class CalcTest < Minitest::Test
  def test_add
    assert_equal 3, Calc.new.add(1, 2)
  end
{TEST_HALF}{END}end
""",
    },
    checks=["ruby-syntax", "rake-test"],
    bug_fix=Story(
        {SOURCE: FIX, TESTS: adding("  def test_odd = assert_equal(1.5, Calc.new.half(3))\n")},
        f"{TESTS}::CalcTest::test_odd",
    ),
    feature=Story(
        {
            "lib/tax.rb": "module Tax\n  def self.on(price)\n    price / 5\n  end\nend\n",
            "test/tax_test.rb": """require "minitest/autorun"
require "tax"

describe Tax do
  it("is a fifth") { _(Tax.on(10)).must_equal 2 }
end
""",
        },
        "test/tax_test.rb::Tax::is a fifth",
    ),
    failing=Story({SOURCE: BREAK}, f"{TESTS}::CalcTest::test_add", place=(TESTS, 6)),
    removed_test=Story({TESTS: swap(TEST_HALF, "")}, f"{TESTS}::CalcTest::test_half"),
    broken=BROKEN,
    install=install,
    set_up=lock_gems,
)
NEWEST_MINITEST = replace(
    MINITEST,
    name="minitest-ruby4",
    files={path: MINITEST.files[path] for path in (SOURCE, TESTS)},
    checks=["ruby-syntax", "minitest"],
    install=install_newest,
    set_up=lambda repo: None,
)

MODEL, MODEL_TESTS = "app/models/note.rb", "test/note_test.rb"
TEST_PAGE = '  test("has a page") { assert_equal 200, get("/") }\n'
RAILS = Stack(
    "rails",
    files={
        ".gitignore": "/log\n/tmp\n*.sqlite3*\n",
        "Gemfile": 'gem "railties"\ngem "activerecord"\ngem "sqlite3"\ngem "puma"\n',
        "Rakefile": 'require_relative "config/application"\nRails.application.load_tasks\n',
        "bin/rails": """#!/usr/bin/env ruby
APP_PATH = File.expand_path("../config/application", __dir__)
require "bundler/setup"
require "rails/commands"
""",
        "config.ru": 'require_relative "config/environment"\nrun Rails.application\n',
        "config/application.rb": """require "bundler/setup"
require "active_record/railtie"
require "action_controller/railtie"
require "rails/test_unit/railtie"

class Shop < Rails::Application
  config.load_defaults 6.1
  config.eager_load = false
  config.hosts.clear
end
""",
        "config/environment.rb": 'require_relative "application"\nRails.application.initialize!\n',
        "config/routes.rb": """Rails.application.routes.draw do
  root to: ->(_) { [200, { "Content-Type" => "text/html" }, ["<h1>#{Note.count} notes</h1>"]] }
  resources :notes, only: :show
end
""",
        "config/database.yml": "".join(
            f"{name}:\n  adapter: sqlite3\n  database: db/{name}.sqlite3\n"
            for name in ("development", "test")
        ),
        "db/migrate/1_create_notes.rb": """class CreateNotes < ActiveRecord::Migration[6.1]
  def change = create_table(:notes) { |table| table.string :title }
end
""",
        "db/schema.rb": """ActiveRecord::Schema.define(version: 1) do
  create_table("notes", force: :cascade) { |table| table.string "title" }
end
""",
        MODEL: f"class Note < ActiveRecord::Base\n  def heading = title.upcase\n{END}end\n",
        "test/test_helper.rb": """ENV["RAILS_ENV"] ||= "test"
require_relative "../config/environment"
require "rails/test_help"
ActiveSupport::TestCase.parallelize(workers: 2)
""",
        MODEL_TESTS: f"""require "test_helper"

class NoteTest < ActionDispatch::IntegrationTest
  test "has a heading" do
    assert_equal "A", Note.create!(title: "a").heading
  end
{TEST_PAGE}{END}end
""",
    },
    checks=["ruby-syntax", "rails-test"],
    bug_fix=Story(
        {
            MODEL: swap("title.upcase", "title.to_s.upcase"),
            MODEL_TESTS: adding('  test("needs no title") { assert_equal "", Note.new.heading }\n'),
        },
        f"{MODEL_TESTS}::NoteTest::test_needs_no_title",
    ),
    feature=Story(
        {
            MODEL: adding("  def blank_title?\n    title.blank?\n  end\n"),
            MODEL_TESTS: adding('  test("is blank") { assert Note.new.blank_title? }\n'),
        },
        f"{MODEL_TESTS}::NoteTest::test_is_blank",
    ),
    failing=Story(
        {MODEL: swap("upcase", "downcase")},
        f"{MODEL_TESTS}::NoteTest::test_has_a_heading",
        place=(MODEL_TESTS, 5),
    ),
    removed_test=Story({MODEL_TESTS: swap(TEST_PAGE, "")}, f"{MODEL_TESTS}::NoteTest::test_has_a_page"),
    broken=BROKEN,
    install=install_rails,
    set_up=set_up_rails,
)
STACKS = [RSPEC, MINITEST, NEWEST_MINITEST, RAILS]
