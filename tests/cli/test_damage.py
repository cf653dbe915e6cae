"""A damaged board, a newer one and a full disk: a clear message, and nothing more lost."""

import os
import resource
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.repository import Repository
from todori_core.board import backups
from todori_core.workspace.system import boards_folder

DAMAGE = {
    "emptied": lambda data: b"",
    "one byte left": lambda data: data[:1],
    "halved": lambda data: data[: len(data) // 8192 * 4096],
    "last bytes cut": lambda data: data[:-10],
    "overwritten": lambda data: b"nonsense" * 1024,
    "zeroed after the header": lambda data: data[:4096] + bytes(len(data) - 4096),
    "a value garbled": lambda data: data.replace(b'["kept"]', b'["kept\xff\xff'),
}


@pytest.fixture
def filled(repo):
    for title in ("One", "Two", "Three"):
        repo.run("add", title, "-t", "kept")
    return repo


def process(repo, *arguments, **options):
    command = [sys.executable, "-m", "todori_core", *arguments]
    return subprocess.run(command, cwd=repo.root, capture_output=True, text=True, **options)


@pytest.mark.parametrize("harm", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_board_is_left_alone_and_can_be_recovered(filled, harm):
    before, path = filled.tasks(), filled.project.board_path
    damaged = harm(path.read_bytes())
    path.write_bytes(damaged)
    for command in (["list"], ["claim"], ["backup"]):
        message = filled.run(*command, code=1).stderr
        assert "is damaged" in message
        assert message.endswith("todori recover\n")
    assert path.read_bytes() == damaged
    replaced = filled.json("recover")["replaced"]
    assert filled.tasks() == before
    assert (filled.root / replaced).read_bytes() == damaged
    assert filled.json("add", "Four")["id"] == "T4"


def test_hidden_damage_never_reaches_a_backup_and_stops_further_work(filled):
    path = filled.project.board_path
    with closing(sqlite3.connect(path)) as db:
        [(page,)] = db.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'migrations'")
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    good = backups.existing(path)
    filled.run("add", "Four")
    assert backups.existing(path) == good
    assert "todori recover" in filled.run("add", "Five", code=1).stderr
    assert filled.json("recover")["tasks"] == 3
    assert filled.json("add", "After")["id"] == "T5"


def test_with_every_backup_beside_it_damaged_the_board_comes_from_the_data_folder(filled):
    path = filled.project.board_path
    for file in (path, *backups.existing(path)):
        file.write_bytes(b"x")
    assert filled.json("recover")["tasks"] == 3


def test_a_damaged_backup_is_passed_over(filled):
    shutil.rmtree(boards_folder())
    path = filled.project.board_path
    for file in (path, backups.existing(path)[0]):
        file.write_bytes(b"")
    assert filled.json("recover")["tasks"] == 2


def test_with_no_backup_the_board_stays_and_the_way_out_is_named(filled):
    shutil.rmtree(boards_folder())
    path = filled.project.board_path
    for file in (path, *backups.existing(path)):
        file.write_bytes(b"x")
    assert "no sound backup" in filled.run("recover", code=1).stderr
    assert path.read_bytes() == b"x"


def test_a_sound_board_goes_back_only_by_force_and_that_can_be_undone(filled):
    older = filled.json("backup", "--list")[1]["path"]
    assert "--force" in filled.run("recover", older, code=1).stderr
    assert "not a sound board" in filled.run("recover", "README.md", "--force", code=1).stderr
    replaced = filled.json("recover", older, "--force")["replaced"]
    assert len(filled.tasks()) == 2
    filled.run("recover", replaced, "--force")
    assert len(filled.tasks()) == 3


def test_a_new_board_does_not_push_out_the_last_copy_of_a_lost_one(filled):
    filled.project.board_path.unlink()
    for _ in range(5):
        filled.run("add", "Anew")
    assert [backup["tasks"] for backup in filled.json("backup", "--list")] == [5, 4, 3]
    filled.run("recover", filled.json("backup", "--list")[-1]["path"], "--force")
    assert filled.tasks()["T1"]["title"] == "One"


def test_changes_to_a_large_board_share_the_copy_that_is_about_to_be_made(filled, monkeypatch):
    monkeypatch.setattr(backups, "SMALL_BYTES", 0)
    monkeypatch.setattr(backups, "_LATE_COPIER_SECONDS", 10**6)
    started, start = [], subprocess.Popen

    def hold_back_copiers(command, **options):
        return started.append(command) if command[0] == sys.executable else start(command, **options)

    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "Popen", hold_back_copiers)
        filled.run("add", "Four")
        filled.run("add", "Five")
    (copier,) = started
    subprocess.run(copier, check=True)
    assert filled.json("backup", "--list")[0]["tasks"] == 5


def test_a_change_that_missed_its_copy_gets_one_from_a_later_look(filled, monkeypatch):
    monkeypatch.setattr(backups, "SMALL_BYTES", 0)
    monkeypatch.setattr(backups, "PAUSE_SECONDS", 10**6)
    monkeypatch.setenv("SANDBOX_RUNTIME", "1")  # so that no copy is made in the background
    filled.run("add", "Four")
    filled.run("add", "Five")
    assert filled.json("backup", "--list")[0]["tasks"] < 5
    monkeypatch.setattr(backups, "PAUSE_SECONDS", 0)
    filled.run("next")
    copies = filled.json("backup", "--list")
    assert copies[0]["tasks"] == 5
    filled.run("next")
    assert filled.json("backup", "--list") == copies


def test_a_board_from_a_newer_version_is_left_as_it_is(filled):
    path = filled.project.board_path
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 999")
    newer = path.read_bytes()
    for command in (["list"], ["add", "New"], ["backup"]):
        assert "newer Todori" in filled.run(*command, code=1).stderr
    filled.run("recover", code=1)
    assert path.read_bytes() == newer


@pytest.mark.parametrize("limit", [0, 40_000])
@pytest.mark.parametrize(
    "command", [("add", "Big", "-d", "x" * 100_000), ("import", "big.md")], ids=["add", "import"]
)
def test_a_write_that_the_system_refuses_loses_nothing(filled, command, limit):
    before = filled.tasks()
    filled.write({"big.md": b"- [ ] Big\n  - " + b"x" * 300_000})  # goes through a temporary file
    result = process(
        filled, *command,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )  # fmt: skip
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert "disk" in result.stderr
    assert filled.tasks() == before


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", tmp_path]
    if sys.platform != "linux" or os.geteuid() or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("no file system can be mounted here")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_a_disk_that_fills_up(small_disk):
    repo, ballast = Repository(small_disk), small_disk / "ballast"
    repo.write({"go.mod": "", "ballast": bytes(400_000)})
    stored = 0
    while (result := repo.run("add", "Big", "-d", "x" * 30_000, code=None)).exit_code == 0:
        stored += 1
    assert "Free some" in result.stderr
    ballast.unlink()
    assert len(repo.tasks()) == stored > 0
    assert repo.json("backup", "--list")
    assert repo.json("add", "Small")["title"] == "Small"
