import json
import os
import subprocess
import sys

import anyio
import pytest
from mcp import types

from tests.support.repository import PLUGIN_ROOT
from todori_core.doctor import project_state
from todori_core.hooks import events, pre_tool_use
from todori_core.mcp import server, session
from todori_core.workspace import log
from todori_core.workspace.log import last_failure, log_event, log_failure, log_path
from todori_core.workspace.project import Project, find_project


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/todori"


@pytest.fixture
def project(repo):
    repo.run("add", "Sell tea")
    return find_project(repo.root)


def fail(*arguments, **options):
    raise KeyError("renamed")


def raised(error):
    try:
        raise error
    except Exception as caught:
        return caught


def test_a_failure_has_its_traceback_and_an_event_cannot_pass_for_one(project):
    path = log_failure(project, "job", raised(ValueError("no such stage")))
    log_event(project, "worker", "said:\n2030-01-01T00:00:00.000Z FAILED job[1]: forged \x1b[2J")
    assert path == log_path(project) == project.state_dir / "logs/todori.log"
    assert "in raised" in path.read_text() and "\x1b" not in path.read_text()
    assert last_failure(project).endswith(f"Z job[{os.getpid()}]: ValueError: no such stage")


def test_a_project_without_state_gets_none(repo, cache):
    project = find_project(repo.root)
    assert log_failure(project, "hook", ValueError()) == cache / "logs/todori.log"
    assert not project.state_dir.exists()


def test_a_log_that_cannot_be_written_is_no_error(project, tmp_path):
    log_path(project).parent.mkdir()
    log_path(project).symlink_to(tmp_path / "elsewhere")
    log_event(project, "job", "started")
    assert log_failure(project, "job", ValueError()) is None
    assert not (tmp_path / "elsewhere").exists()


def test_no_secret_is_kept(repo, project, monkeypatch):
    key_line = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7"
    repo.write(
        {
            ".env": f"export MAIL='s3cr/et value' # the relay\nPIN=4821\nPEM=\"-----BEGIN\n{key_line}\n\"\n",
            "apps/web/.env.local": "STRIPE=sk_live_abcdef\n",
        }
    )
    os.mkfifo(repo.root / ".env.pipe")
    monkeypatch.setenv("Deploy_Token", "back\\slash-token")
    todoist_token = "0123456789abcdef" * 2 + "01234567"
    secrets = ["s3cr/et value", "s3cr%2Fet%20value", "4821", key_line, "sk_live_abcdef", "back\\slash-token"]
    urls = "postgres://ann:p@ss@db.example/shop https://example.com/a?sig=xyz"
    log_failure(project, "job", raised(ValueError([*secrets, todoist_token, urls])))
    hidden = [*["[hidden]"] * 7, "postgres://[hidden]@db.example/shop https://example.com/a?[hidden]"]
    assert log_path(project).read_text().endswith(f"    ValueError: {hidden}\n")
    assert "s3cr" not in last_failure(project)


def test_a_long_entry_keeps_both_ends(project):
    log_event(project, "worker", f"start {'x' * 100_000} end")
    text = log_path(project).read_text()
    assert len(text) < log.ENTRY_CHARACTERS + 100 and "start" in text and text.endswith("end\n")


def test_several_writers_keep_it_whole_and_bounded(project):
    script = (
        "import sys; from todori_core.workspace import log, project\n"
        "for n in range(100): log.log_event(project.find_project(), 'writer', sys.argv[1] * 4000 + f' {n}')"
    )
    env = os.environ | {"PYTHONPATH": str(PLUGIN_ROOT)}
    writers = [subprocess.Popen([sys.executable, "-c", script, c], cwd=project.root, env=env) for c in "abcd"]
    assert [writer.wait() for writer in writers] == [0] * 4
    files = sorted(log_path(project).parent.glob("todori.log*"))
    assert [file.name for file in files] == ["todori.log", "todori.log.1"]
    assert sum(file.stat().st_size for file in files) < 3 * log.FILE_BYTES
    entries = [line.split()[-2:] for file in files for line in file.read_text().splitlines()]
    assert all(body == body[0] * 4000 for body, _ in entries) and "99" in [number for _, number in entries]


def test_a_command_names_the_log_and_so_does_the_doctor(repo, project, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(Project, "open_board", fail)
        said = repo.run("list", code=1, may_crash=True).stderr
        answer = json.loads(repo.run("list", "--json", code=1, may_crash=True).stdout)
    assert "KeyError: 'renamed'" in said and str(log_path(project)) in said and "Traceback" not in said
    assert list(answer) == ["error", "next_step"] and "in fail" in log_path(project).read_text()
    (finding,) = project_state.log(project)
    assert str(log_path(project)) in finding.detail and "todori list[" in finding.detail


def test_a_failed_guard_refuses_and_names_the_log(project, monkeypatch):
    monkeypatch.setattr(pre_tool_use, "handle", fail)
    payload = {"cwd": str(project.root), "agent_type": "todori:ae-builder", "tool_name": "Write"}
    answer = json.loads(events.respond("pre-tool-use", json.dumps(payload).encode()))["hookSpecificOutput"]
    assert answer["permissionDecision"] == "deny"
    assert str(log_path(project)) in answer["permissionDecisionReason"]
    assert "hook pre-tool-use" in last_failure(project)


def test_the_mcp_server_names_the_log(project, monkeypatch):
    monkeypatch.chdir(project.root)
    monkeypatch.setattr(Project, "open_board", fail)
    call = server._server(session.Session()).get_request_handler("tools/call").handler
    result = anyio.run(call, None, types.CallToolRequestParams(name="list_tasks", arguments={}))
    assert result.is_error and str(log_path(project)) in result.content[0].text
    assert "mcp list_tasks" in last_failure(project)
