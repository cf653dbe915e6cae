"""The main job, outside the checkout, from each way of installing and on each end of the range of Pythons."""

import shutil
from types import SimpleNamespace

import pytest

from tests.support import installing
from tests.support.host import Host, copy_tracked
from tests.support.repository import PLUGIN_ROOT
from tests.support.wishlist import PLAN, WishlistTeam


# Of module scope, so that they see the developer's own way to the package index.
@pytest.fixture(scope="module", params=["3.11", pytest.param("3.13", marks=pytest.mark.thorough)])
def python(request):
    return SimpleNamespace(version=request.param, cache=installing.environments_for(request.param))


@pytest.fixture(scope="module")
def wheel_command(python, tmp_path_factory):
    _, wheel = installing.build_distributions(tmp_path_factory.mktemp("dist"))
    return installing.install_wheel(wheel, python.version, tmp_path_factory.mktemp("tool") / "venv")


@pytest.fixture
def host():
    """As on macOS, the temporary folder lies behind a symlink and its name ends in a slash."""
    with Host(prebuilt=False) as host:
        (host.root / "link").symlink_to(host.root / "tmp")
        host.env["TMPDIR"] = f"{host.root}/link/"
        yield host


@pytest.fixture
def shop(host):
    shop = host.example()
    shop.commit(installing.QUICK_CHECKS)
    host.model.reply = WishlistTeam(shop.root).reply
    return shop


def assert_done(shop):
    assert (shop.tasks()["T1"]["column"], shop.tasks()["T1"]["proof"]) == ("Done", "audited")
    assert shop.git("log", "-1", "--format=%s") == "Save a product for later (T1)"


def from_git(host):
    """With the line endings that Git for Windows gives a clone."""
    source = copy_tracked(PLUGIN_ROOT, host.root / "source")
    host.execute("git", "config", "--global", "core.autocrlf", "true")
    installing.install_from_git(host, source)
    host.execute("git", "config", "--global", "--unset", "core.autocrlf")
    shutil.rmtree(source)


@pytest.mark.parametrize(
    "install", [Host.install, pytest.param(from_git, marks=pytest.mark.thorough)], ids=["marketplace", "git"]
)
def test_the_plugin_takes_a_spec_to_done(python, install, host, shop):
    assert any(python.cache.glob(f"env-*/*/lib/python{python.version}"))
    (host.home / ".cache" / "todori").symlink_to(python.cache)
    install(host)
    installing.type_all_skills(host, shop, leave_out=["T6", "T5"])
    assert_done(shop)


def test_the_wheel_needs_no_plugin(wheel_command, host, shop):
    shop.write({".todori/plans/wishlist.yaml": PLAN})
    for command in ("ticket .todori/plans/wishlist.yaml", "move T1 Sprint", "run --review --jobs 2"):
        host.execute(wheel_command, *command.split(), cwd=shop.root)
    assert_done(shop)
    assert not (host.home / ".cache" / "todori").exists()
    assert "todori" not in host.cli("plugin", "list").stdout
