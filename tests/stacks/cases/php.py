import json
import subprocess

from tests.proofs.corpus.cases import swap
from tests.stacks.stack import Stack, Story
from tests.support.tools import debian_packages

DEBIAN_LIBRARIES = "/usr/share/php"
END = "    // end\n"


def method(text):
    return swap(END, text + END)


def install():
    debian_packages("php-cli", "php-xml", "php-mbstring", "php-sqlite3", "phpunit", "composer")
    return {"COMPOSER_DISABLE_NETWORK": "1", "COMPOSER_ALLOW_SUPERUSER": "1"}


def install_laravel():
    debian_packages("php-laravel-framework", "php-mockery")
    return install()


def write_autoloader(repo):
    """Debian's libraries stand in for those that `composer install` would fetch."""
    subprocess.run(["composer", "dump-autoload", "--quiet"], cwd=repo.root, check=True)


SOURCE, TESTS = "src/Calc.php", "tests/CalcTest.php"
TEST_HALF = """    /** @test */
    public function it_halves(): void
    {
        $this->assertEquals(2, (new Calc())->half(4));
    }
"""
PHPUNIT = Stack(
    "phpunit",
    files={
        ".gitignore": "/vendor\n",
        "composer.json": json.dumps({"autoload": {"psr-4": {"Shop\\": "src/"}}}),
        "phpunit.xml": '<phpunit bootstrap="vendor/autoload.php"><testsuites><testsuite name="all">'
        "<directory>tests</directory></testsuite></testsuites></phpunit>\n",
        SOURCE: """<?php
namespace Shop;

class Calc
{
    public function add(int $a, int $b): int { return $a + $b; }
    public function half(int $a): float { return intdiv($a, 2); }
    // end
}
""",
        TESTS: f"""<?php
namespace Tests;

use Shop\\Calc;

class CalcTest extends \\PHPUnit\\Framework\\TestCase
{{
    public function testAdd(): void
    {{
        $this->assertSame(3, (new Calc())->add(1, 2));
    }}
{TEST_HALF}{END}}}
""",
    },
    checks=["php-syntax", "phpunit"],
    bug_fix=Story(
        {
            SOURCE: swap("intdiv($a, 2)", "$a / 2"),
            TESTS: method("""    /** @dataProvider odd */
    public function testOdd($a, $half): void { $this->assertSame($half, (new Calc())->half($a)); }
    public static function odd(): array { return ['it\\'s $(odd), 3/2' => [3, 1.5]]; }
"""),
        },
        f"{TESTS}::CalcTest::testOdd[it's $(odd), 3/2]",
    ),
    feature=Story(
        {
            SOURCE: method("    public function double(int $a): int { return 2 * $a; }\n"),
            TESTS: method("    function testDouble() { $this->assertSame(4, (new Calc())->double(2)); }\n"),
        },
        f"{TESTS}::CalcTest::testDouble",
    ),
    failing=Story({SOURCE: swap("$a + $b", "$a - $b")}, f"{TESTS}::CalcTest::testAdd", place=(TESTS, 10)),
    removed_test=Story({TESTS: swap(TEST_HALF, "")}, f"{TESTS}::CalcTest::it_halves"),
    broken={"src/Report.php": "<?php\nclass Report { function ( }\n"},
    install=install,
    set_up=write_autoloader,
)

CONTROLLER, PAGES = "app/Notes.php", "tests/NotesTest.php"
TEST_COUNT = """    public function test_count(): void
    {
        $this->get('/count')->assertSee('0 notes');
    }
"""


def configuration(settings):
    return f"<?php\nreturn {settings};\n"


def set_up_laravel(repo):
    """As in Laravel 10 and before, phpunit.xml names no database. No test may open the one in .env."""
    write_autoloader(repo)
    repo.write(
        {".env": f"APP_KEY={'k' * 32}\nDB_CONNECTION=sqlite\nDB_DATABASE={repo.root}/missing.sqlite\n"}
    )


LARAVEL = Stack(
    "laravel",
    files={
        ".gitignore": "/vendor\n.env\n*.sqlite\n",
        "bootstrap/cache/.gitignore": "*\n!.gitignore\n",
        "storage/logs/.gitignore": "*\n!.gitignore\n",
        "composer.json": json.dumps({"autoload": {"psr-4": {"App\\": "app/"}, "files": ["app/debian.php"]}}),
        "app/debian.php": f"""<?php
require_once '{DEBIAN_LIBRARIES}/Illuminate/autoload.php';
require_once '{DEBIAN_LIBRARIES}/Mockery/autoload.php';
""",
        "phpunit.xml": PHPUNIT.files["phpunit.xml"],
        "artisan": """<?php
require __DIR__.'/vendor/autoload.php';
$kernel = (require __DIR__.'/bootstrap/app.php')->make(Illuminate\\Contracts\\Console\\Kernel::class);
$output = new Symfony\\Component\\Console\\Output\\ConsoleOutput;
exit($kernel->handle(new Symfony\\Component\\Console\\Input\\ArgvInput, $output));
""",
        "bootstrap/app.php": """<?php
use Illuminate\\{Contracts, Foundation};
$app = new Foundation\\Application(dirname(__DIR__));
$app->singleton(Contracts\\Http\\Kernel::class, Foundation\\Http\\Kernel::class);
$app->singleton(Contracts\\Console\\Kernel::class, Foundation\\Console\\Kernel::class);
$app->singleton(Contracts\\Debug\\ExceptionHandler::class, Foundation\\Exceptions\\Handler::class);
$app->booted(function () { require __DIR__.'/../routes/web.php'; });
return $app;
""",
        "server.php": """<?php
require __DIR__.'/vendor/autoload.php';
$kernel = (require __DIR__.'/bootstrap/app.php')->make(Illuminate\\Contracts\\Http\\Kernel::class);
$kernel->handle(Illuminate\\Http\\Request::capture())->send();
""",
        "public/robots.txt": "",
        "config/app.php": configuration("""['env' => env('APP_ENV'), 'key' => env('APP_KEY'), 'providers' => [
    Illuminate\\Cache\\CacheServiceProvider::class, Illuminate\\Database\\DatabaseServiceProvider::class,
    Illuminate\\Filesystem\\FilesystemServiceProvider::class, Illuminate\\View\\ViewServiceProvider::class,
    Illuminate\\Queue\\QueueServiceProvider::class,
    Illuminate\\Foundation\\Providers\\ConsoleSupportServiceProvider::class,
]]"""),
        "config/view.php": configuration("['paths' => [], 'compiled' => storage_path('logs')]"),
        "config/database.php": configuration("""['default' => env('DB_CONNECTION'), 'migrations' => 'steps',
    'connections' => [
        'sqlite' => ['driver' => 'sqlite', 'database' => env('DB_DATABASE')],
        'mysql' => ['driver' => 'mysql', 'host' => 'localhost', 'database' => env('DB_DATABASE')],
    ]]"""),
        "database/migrations/2024_01_01_000000_create_notes.php": """<?php
return new class extends Illuminate\\Database\\Migrations\\Migration {
    public function up() { app('db')->statement('create table notes (title text)'); }
};
""",
        "routes/web.php": "<?php\napp('router')->get('/{page}', fn ($page) => (new App\\Notes)->$page());\n",
        CONTROLLER: """<?php
namespace App;

class Notes
{
    public function home(): string { return '<h1>Notes</h1>'; }
    public function count(): string { return app('db')->table('notes')->count().' notes'; }
    // end
}
""",
        PAGES: f"""<?php
class NotesTest extends Illuminate\\Foundation\\Testing\\TestCase
{{
    use Illuminate\\Foundation\\Testing\\RefreshDatabase;

    public function createApplication()
    {{
        $app = require __DIR__.'/../bootstrap/app.php';
        $app->make(Illuminate\\Contracts\\Console\\Kernel::class)->bootstrap();
        return $app;
    }}
    public function test_home(): void
    {{
        $this->get('/home')->assertSee('Notes');
    }}
{TEST_COUNT}{END}}}
""",
    },
    checks=["php-syntax", "phpunit"],
    bug_fix=Story(
        {
            CONTROLLER: swap(
                "return app(", "return app('db')->table('notes')->count() === 1 ? 'one note' : app("
            ),
            PAGES: method("""    public function test_one(): void
    {
        app('db')->table('notes')->insert(['title' => 'a']);
        $this->get('/count')->assertSee('one note');
    }
"""),
        },
        f"{PAGES}::NotesTest::test_one",
    ),
    feature=Story(
        {
            CONTROLLER: method(
                "    function about(): \\Illuminate\\Http\\Response { return response('Us'); }\n"
            ),
            PAGES: method("    function test_about() { $this->get('/about')->assertSee('Us'); }\n"),
        },
        f"{PAGES}::NotesTest::test_about",
    ),
    failing=Story(
        {CONTROLLER: swap("<h1>Notes", "<h1>")}, f"{PAGES}::NotesTest::test_home", place=(PAGES, 14)
    ),
    removed_test=Story({PAGES: swap(TEST_COUNT, "")}, f"{PAGES}::NotesTest::test_count"),
    broken={"app/Export.php": "<?php\nclass Export { function a() {} function a() {} }\n"},
    install=install_laravel,
    set_up=set_up_laravel,
)
STACKS = [PHPUNIT, LARAVEL]
