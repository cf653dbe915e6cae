"""PHP's tools, and what its commands do."""

from dataclasses import replace

from todori_core.languages.commands import ALWAYS, Commands, Usage, each
from todori_core.languages.tool import Tool

_RUNNER_FLAGS = (
    "--filter= --exclude-filter= --testsuite= --exclude-testsuite= --group= --exclude-group= --testdox "
    "--list-tests --list-groups --list-suites --stop-on-failure --stop-on-error --stop-on-defect --debug "
    "--no-coverage --coverage-text --no-progress --colors[=never|auto|always] --order-by= "
    "--random-order-seed= --display-warnings --display-deprecations --display-notices --display-errors "
    "--display-skipped --compact --bail -v"
)
PHPUNIT = Tool(
    "phpunit",
    "tests",
    "phpunit",
    configs=("phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist"),  # in the order in which it looks
    package="phpunit/phpunit",
    report='--no-coverage --log-junit="$TODORI_REPORT.xml"',
    only_once=("--no-coverage",),
    flags=_RUNNER_FLAGS,
)
PEST = replace(PHPUNIT, name="pest", start="pest", configs=(), package="pestphp/pest")
# These start one of the two above.
ARTISAN_TEST = replace(PHPUNIT, name="artisan-test", start="php artisan test", configs=(), package="")
SYMFONY_PHPUNIT = replace(
    PHPUNIT, name="simple-phpunit", start="simple-phpunit", package="symfony/phpunit-bridge"
)

SYNTAX = Tool("php-syntax", "lint", "php -l", flags="")
PHPSTAN = Tool(
    "phpstan",
    "types",
    "phpstan",
    "analyse",
    configs=("phpstan.neon", "phpstan.neon.dist", "phpstan.dist.neon"),
    package="phpstan/phpstan",
    report="--no-progress --no-interaction --error-format=raw --memory-limit=-1",
    only_once=("--memory-limit",),
    flags="-l= --level= --no-progress --error-format=raw|table|json --memory-limit=",
    never="worker clear-result-cache",
)
PSALM = Tool(
    "psalm",
    "types",
    "psalm",
    configs=("psalm.xml", "psalm.xml.dist"),
    package="vimeo/psalm",
    report="--no-progress --no-cache --output-format=emacs",
    flags="--no-progress --no-cache --show-info=",
)
PHPCS = Tool(
    "phpcs",
    "lint",
    "phpcs",
    configs=(".phpcs.xml", "phpcs.xml", ".phpcs.xml.dist", "phpcs.xml.dist"),
    package="squizlabs/php_codesniffer",
    report="-q --no-cache --report=emacs",
    flags="-q -s -n -p --no-cache --report=full|summary|emacs",
)
# Both formatters can only rewrite a file, so they are given a copy of the same name.
_COPY = '"$TODORI_SPARE/${TODORI_FILE##*/}"'
_FORMAT_COPY = f'--quiet "$(cp "$TODORI_FILE" {_COPY} && echo {_COPY})" && cat {_COPY}'
PINT = Tool(
    "pint",
    "format",
    "pint",
    configs=("pint.json",),
    package="laravel/pint",
    check_mode="--test",
    report="--format=checkstyle",
    printer=f"pint {_FORMAT_COPY}",
    flags="-v --test --dirty",
    writes=ALWAYS,
)
CS_FIXER = Tool(
    "php-cs-fixer",
    "format",
    "php-cs-fixer fix",
    configs=(".php-cs-fixer.php", ".php-cs-fixer.dist.php"),
    package="friendsofphp/php-cs-fixer",
    check_mode="--dry-run",
    report="--using-cache=no --format=checkstyle",
    printer=f"php-cs-fixer fix --using-cache=no {_FORMAT_COPY}",
    flags="-v --dry-run --diff --using-cache=no",
    writes=ALWAYS,
)
LINTERS = (PINT, CS_FIXER, PHPCS, PHPSTAN, PSALM)
TOOLS = (PHPUNIT, PEST, ARTISAN_TEST, SYMFONY_PHPUNIT, SYNTAX, *LINTERS)

_MADE_BY_ARTISAN = (
    "cast class command component controller enum event exception factory interface job listener mail "
    "middleware migration model notification observer policy provider request resource rule scope seeder "
    "test trait view"
)
_MAKE_FLAGS = (
    "-a -c -f -m -r -s -n --all --api --controller --factory --migration --seed --policy --resource "
    "--requests --invokable --pivot --unit --pest --phpunit --no-interaction --model=PATH --event=PATH "
    "--create=\\w+ --table=\\w+"
)
COMMANDS = Commands(
    other_tools=(Usage("phpcbf", "-q -n -p", writes=ALWAYS),),
    generators=(
        *(Usage(f"php artisan make:{kind}", _MAKE_FLAGS) for kind in _MADE_BY_ARTISAN.split()),
        Usage("php artisan route:list", "-v --json --name= --path= --method= --except-vendor"),
        Usage("composer dump-autoload", "-o -q -n --optimize --no-scripts --no-interaction"),
        Usage("composer validate", "--strict --no-check-publish --no-check-lock"),
    ),
    installers=(
        *each("composer", "install, i, require, req, r, remove, rm, uninstall, update, u, upgrade"),
        *each("composer", "reinstall, global, self-update, selfupdate"),
        *each("pecl, pie, phive", "install"),
        *each("php artisan", "install:api, install:broadcasting"),
    ),
    publishers=("vapor deploy", "dep deploy", "envoy run"),
    valued="-d --working-dir",
    variables=(r"APP_ENV=test(ing)?", r"XDEBUG_MODE=(off|coverage)"),
    folder_options={"composer": ("-d", "--working-dir")},
)
