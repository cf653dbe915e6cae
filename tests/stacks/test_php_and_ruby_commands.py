"""What the architect may run unasked in a Laravel or a Rails project."""

import pytest

from tests.support.repository import Repository
from todori_core.languages.table import TOOLS
from todori_core.workers.shell.workbench import Bounds, decide

CHECKS = [
    TOOLS["php-syntax"].check(".", ""),
    TOOLS["pest"].check(".", "", prefix="vendor/bin/"),
    TOOLS["rails-test"].check(".", "", prefix="bin/"),
    TOOLS["rspec"].check(".", "", prefix="bundle exec "),
    TOOLS["rubocop"].check(".", "", prefix="bundle exec "),
]
COMMANDS = {
    "allow": """
        vendor/bin/pest tests/Feature/CartTest.php --filter 'it adds'
        ./vendor/bin/pint app/Cart.php
        vendor/bin/phpstan analyse --no-progress
        php artisan test --filter=CartTest
        php artisan make:model Cart -mf
        php -l app/Cart.php
        bundle exec rspec spec/cart_spec.rb:12 -e adds
        RAILS_ENV=test bin/rails test test/cart_test.rb -n test_adds
        bin/rails g migration AddTitleToNotes title:string
        bundle exec rubocop -a app/cart.rb
    """,
    "defer": """
        php artisan migrate:fresh
        php artisan test --env=local
        DB_CONNECTION=mysql vendor/bin/pest
        bin/rails db:drop
        RAILS_ENV=development bin/rails test
        bundle exec rspec --require ./other.rb
        bundle exec ruby script.rb
    """,
    "refuse": """
        composer require a/b
        bundle add rspec
        bundle exec rake release
    """,
}


@pytest.mark.parametrize("verdict", COMMANDS)
def test_only_what_tests_or_writes_files_is_allowed(tmp_path, verdict):
    programs = ["artisan", "bin/rails", "vendor/bin/pest", "vendor/bin/pint", "vendor/bin/phpstan"]
    root = Repository.create(tmp_path / "workbench", dict.fromkeys(programs, "")).root
    bounds = Bounds(root, tmp_path / "users", CHECKS, [], [])
    lines = [line.strip() for line in COMMANDS[verdict].strip().splitlines()]
    assert [line for line in lines if decide(line, root, bounds).verdict != verdict] == []
