"""Ruby's tools, and what its commands do."""

from todori_core.languages.commands import Commands, Launcher, Usage, each
from todori_core.languages.tool import Tool

RSPEC = Tool(
    "rspec",
    "tests",
    "rspec",
    package="rspec-core",
    unsafe=("--fail-fast",),
    overrides="--no-fail-fast",
    report="--no-fail-fast",
    flags="-e= -E= -t= -b -f=p|d|progress|documentation --example= --example-matches= --tag= --backtrace "
    "--format=p|d|progress|documentation --seed=\\d+ --order=[\\w:]+ --fail-fast[=\\d+] --no-fail-fast "
    "--no-color --dry-run",
)
RAILS_TEST = Tool(
    "rails-test",
    "tests",
    "rails test",
    flags="-n= -i= -s=\\d+ -v -b -f -d --name= --include= --exclude= --seed=\\d+ --verbose --backtrace "
    "--fail-fast --defer-output --no-color",
)
RAKE_TEST = Tool("rake-test", "tests", "rake test")
# For a project with no Rakefile.
MINITEST = Tool(
    "minitest",
    "tests",
    "ruby -Ilib -Itest",
    """-e 'Dir.glob("test/**/{test_*,*_test,*_spec}.rb").sort.each { |file| require "./#{file}" }'""",
    package="minitest",
    flags="-n= -s=\\d+ -v --name= --seed=\\d+ --verbose",
)

SYNTAX = Tool("ruby-syntax", "lint", "ruby -c", flags="")
_STYLE_FLAGS = "-D -f=simple|emacs --format=simple|emacs --only= --except= --force-exclusion --no-color"
RUBOCOP = Tool(
    "rubocop",
    "lint",
    "rubocop",
    configs=(".rubocop.yml",),
    package="rubocop",
    report="--format=emacs --cache=false",
    flags=f"{_STYLE_FLAGS} -a -A -x --autocorrect --autocorrect-all --fix-layout",
    writes="-a -A -x --autocorrect --autocorrect-all --fix-layout",
)
STANDARD = Tool(
    "standard",
    "lint",
    "standardrb",
    configs=(".standard.yml",),
    package="standard",
    check_mode="--no-fix",
    report="--format=emacs --cache=false",
    flags=f"{_STYLE_FLAGS} --fix --no-fix",
    writes="--fix",
)
SORBET = Tool("sorbet", "types", "srb tc", package="sorbet", flags="")
TOOLS = (RSPEC, RAILS_TEST, RAKE_TEST, MINITEST, SYNTAX, RUBOCOP, STANDARD, SORBET)

_GENERATED = (
    "model migration controller resource scaffold scaffold_controller job mailer channel helper task "
    "integration_test system_test"
)
_GENERATOR_FLAGS = (
    "-p -s -f -q --pretend --skip --force --quiet --api --skip-routes --no-helper --no-assets --no-fixture "
    "--no-test-framework --no-migration --no-timestamps --no-jbuilder --parent=[\\w:]+"
)
COMMANDS = Commands(
    other_tools=(Usage("rake test", goals=r"TEST=\w[\w-]*(/\w[\w-]*)*\.rb|N=[\w/]+"),),
    generators=(
        *(
            Usage(f"rails {verb} {kind}", _GENERATOR_FLAGS)
            for verb in ("generate", "g")
            for kind in _GENERATED.split()
        ),
        Usage("rails routes", "-c= -g= -E --controller= --grep= --expanded"),
        Usage("rails zeitwerk:check"),
    ),
    launchers=(Launcher("bundle exec", ""),),
    installers=(
        *each("gem", "install, i, uninstall, update"),
        *each("bundle, bundler", "install, add, remove, update"),
        *each("rbenv, rvm", "install"),
        *each("importmap", "pin, update"),
    ),
    publishers=("gem push", "gem yank", "rake release", "kamal deploy", "kamal setup", "kamal redeploy"),
    variables=(r"(RAILS|RACK)_ENV=test", r"(SEED|PARALLEL_WORKERS)=\d+"),
)
