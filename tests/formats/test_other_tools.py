import json

import pytest

TODOIST = """\
TYPE,CONTENT,DESCRIPTION,PRIORITY,INDENT,AUTHOR,RESPONSIBLE,DATE,DATE_LANG
meta,view_style=board,,,,,,,
section,Ideas,,,,,,,
section,Doing,,,,,,,
task,Mail a@b.example @home @q/1,"One, two",1,1,user (1),owner (2),every day,en
note,"First
note",,,,user (1),,2026-01-02T03:04:05Z,
,,,,,,,,
task,Child,,4,2,,,,en
task,Grandchild,,2,4,,,,en
note,"[[file {""file_name"":""a.png"",""file_url"":""https://example.com/a""}]]",,,,,,,
section,done,,,,,,,
task,Old,,3,1,,,,
"""

LITOLS = """\
version: 1.0.0
projectRoot: /srv/example
tasks:
  - id: 11111111-1111-4111-8111-111111111111
    title: no
    status: done
    priority: high
    dependencies: &none []
    subtasks: *none
    customFields: {points: 3}
    metadata: {created: 2026-01-01T00:00:00.000Z, completedAt: 2026-01-02T00:00:00.000Z}
  - id: 22222222-2222-4222-8222-222222222222
    title: 1.10
    status: in-progress
    priority: low
    dependencies: [11111111-1111-4111-8111-111111111111]
    subtasks:
      - {id: 22222222-2222-4222-8222-222222222222.1, title: Part, status: done}
    assignee: {sessionId: feature, assignedAt: 2026-01-03T00:00:00.000Z}
"""


def task(number, title, **fields):
    return {"id": number, "title": title, **fields}


def beads(*issues):
    return "".join(
        json.dumps({"created_at": "2026-01-01T10:00:00.123456789-08:00"} | i) + "\n" for i in issues
    )


def links(**targets):
    return [{"depends_on_id": other, "type": kind.replace("_", "-")} for kind, other in targets.items()]


def test_task_master_tags_and_every_spelling_of_a_dependency(imported):
    subtasks = [
        task(1, "a", dependencies=[1], status="review"),
        task(2, "b", dependencies=[1]),
        task(3, "c", dependencies=["2.1", "2", 7]),
    ]
    first = task(1, "One", status="done", description="What", details="How", testStrategy="Try")
    master = [
        first,
        task("2", "Two", priority="high", dependencies=["1"], subtasks=subtasks),
        task(7, "Seven"),
    ]
    other = [task(1, "Other", complexity=5), task(2, "Last", dependencies=[1])]
    board = imported("tasks.json", {"master": {"tasks": master}, "ui": {"tasks": other}})["board"]
    assert {title: found["depends_on"] for title, found in board.items()} == {
        "One": [], "Two": ["T1"], "a": ["T1"], "b": ["T3"], "c": ["T3", "T4", "T6"],
        "Seven": [], "Other": [], "Last": ["T7"],
    }  # fmt: skip
    assert board["One"]["description"] == "What\n\n## Details\n\nHow\n\n## Test strategy\n\nTry"
    assert [board["a"][name] for name in ("status", "tags", "priority")] == ["in-progress", ["review"], 70]
    assert (board["Other"]["tags"], board["Other"]["details"]["task_master"]) == (["ui"], {"complexity": 5})


def test_task_master_before_tags_with_links_that_cannot_hold(imported):
    tasks = [
        task(1, "One", dependencies=[2, "1.1", 9], subtasks=[task(1, "Part")]),
        task(2, "Two", dependencies=[1, 2]),
    ]
    report = imported("tasks.json", {"meta": {"projectName": "x"}, "tasks": tasks})
    assert [found["depends_on"] for found in report["board"].values()] == [["T3"], [], []]
    reasons = ["already wait on each other.", "missing or deleted.", "wait on itself.", "close a cycle."]
    assert sorted(
        reason for reason in reasons for note in report["notes"] if note.endswith(reason)
    ) == sorted(reasons)


def test_beads(imported):
    report = imported(
        "issues.jsonl",
        beads(
            task(
                "b-1",
                "Epic",
                issue_type="epic",
                priority=0,
                labels=["ui"],
                acceptance_criteria="- [ ] x\n- y",
            ),
            task(
                "b-1.10", "Tenth", status="in_progress", assignee="agent", dependencies=links(blocks="b-1.2")
            ),
            task(
                "b-1.2", "Second", status="closed", close_reason="Shipped", closed_at="2026-01-02T00:00:00Z"
            ),
            task("b-2", "Gone", status="tombstone"),
            task("b-3", "Cut \ud83d", dependencies=links(parent_child="b-1", related="b-2", blocks="b-1")),
            task("b-4", "Talk", notes="Noted", comments=[{"author": "agent", "text": "Hi"}], status="pinned"),
        ),
    )
    epic, tenth, second, cut, talk = report["board"].values()
    assert (epic["priority"], epic["tags"], epic["criteria"]) == (90, ["ui", "epic"], ["x", "y"])
    assert epic["created"] == "2026-01-01T18:00:00.123Z"
    assert [tenth[name] for name in ("status", "assignee", "depends_on")] == ["in-progress", "agent", ["T3"]]
    assert (second["completed"], second["comments"][0]["text"]) == (
        "2026-01-02T00:00:00.000Z",
        "Closed: Shipped",
    )
    assert (cut["parent"], cut["depends_on"], cut["details"]["links"]) == ("T1", [], ["related b-2"])
    assert (talk["status"], talk["description"], talk["comments"][0]["author"]) == (
        "deferred",
        "## Notes\n\nNoted",
        "agent",
    )


def test_beads_subtasks_are_in_numeric_order(imported, repo):
    imported("issues.jsonl", beads(task("b-1", "Epic"), task("b-1.10", "Tenth"), task("b-1.2", "Second")))
    shown = repo.run("show", "T1").stdout
    assert shown.index("Second") < shown.index("Tenth")


def test_a_tombstone_deletes_only_what_was_left_alone(imported, repo):
    imported("issues.jsonl", beads(task("b-1", "One"), task("b-2", "Two")))
    repo.run("edit", "T2", "--priority", 99)
    report = imported("issues.jsonl", beads(*(task(key, "", status="tombstone") for key in ("b-1", "b-2"))))
    assert (report["deleted"], list(report["board"])) == (["T1"], ["Two"])


@pytest.mark.parametrize(
    "content",
    [
        TODOIST,
        ("\ufeff" + TODOIST.replace("\n", "\r\n")).encode(),
        "My project\n\n" + TODOIST.replace("TYPE,CONTENT", "Type, content"),
        TODOIST.replace(",", ";").replace("One; two", "One, two").replace('png"";', 'png"",'),
    ],
)
def test_todoist(imported, repo, content):
    mail, child, grandchild, old = imported("project.csv", content)["board"].values()
    assert [mail[name] for name in ("title", "description", "tags", "priority", "column", "assignee")] == [
        "Mail a@b.example", "One, two", ["home", "q/1"], 90, "Doing", "owner",
    ]  # fmt: skip
    assert mail["details"]["todoist"]["date"] == "every day"
    [note] = mail["comments"]
    assert (note["text"], note["author"], note["created"]) == (
        "First\nnote",
        "user",
        "2026-01-02T03:04:05.000Z",
    )
    assert (child["parent"], child["priority"], grandchild["parent"]) == ("T1", 50, "T2")
    assert grandchild["comments"][0]["text"] == "Attachment: a.png https://example.com/a"
    assert (old["column"], old["status"]) == ("Done", "done")
    repo.run("move", "T1", "Ideas")


def test_a_comma_that_nobody_quoted_stays_in_its_text(imported):
    rows = ["task,Read, then sign,,1,", 'task,"Pay, file"," soon",2,,,', "task, Call, Today, 3,,"]
    report = imported("a.csv", "\n".join(["TYPE,CONTENT,DESCRIPTION,PRIORITY,INDENT", *rows]))
    found = [(task["title"], task["description"], task["priority"]) for task in report["board"].values()]
    assert found == [("Read, then sign", "", 90), ("Pay, file", "soon", 70), ("Call", "Today", 60)]
    assert report["notes"] == ['Line 2: an unquoted ", " was taken as part of the text.']


def test_a_space_after_each_comma_is_no_split_text(imported):
    report = imported("a.csv", 'TYPE, CONTENT, PRIORITY, INDENT\ntask,"Pay, file", 1, 1, \n')
    assert (report["board"]["Pay, file"]["priority"], report["notes"]) == (90, [])


def test_litols(imported):
    first, second, part = imported("old.yaml", LITOLS)["board"].values()
    assert (first["title"], first["priority"], first["completed"]) == ("no", 70, "2026-01-02T00:00:00.000Z")
    assert (first["uuid"][:8], first["details"]) == ("11111111", {"customFields": {"points": 3}})
    assert (second["title"], second["assignee"], second["depends_on"]) == ("1.10", "feature", ["T1"])
    assert (part["parent"], part["status"]) == ("T2", "done")


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (TODOIST, "Todoist"),
        (LITOLS, "litols/todori"),
        (beads(task("b-1", "One")), "Beads"),
        ('{"tasks": [{"id": 1, "title": "One"}]}', "Task Master"),
        ("[ ] One\n", "Markdown"),
    ],
)
def test_the_format_is_recognised_and_a_second_import_changes_nothing(imported, repo, content, name):
    assert imported("file", content, "--dry-run")["board"] == {}
    assert not repo.project.board_path.exists()
    first = imported("file", content)
    with repo.project.open_board() as board:
        before = list(board.db.iterdump())
    assert (first["format"], imported("file", content)["added"]) == (name, [])
    with repo.project.open_board() as board:
        assert sorted(board.db.iterdump()) == sorted(before)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '{"tasks": [\n{"id": 1, "title": "a"},\n{"id": 2,}]}', "line 3: this is not JSON"),
        (
            "a.json",
            '{"tasks": [\n\t{"id": 1, "title": "\\ud83d\\ude00"},\n\t{"id": 2}]}',
            "line 3: title is missing",
        ),
        ("a.json", '{"name": "package"}', "no list named tasks"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        (
            "a.jsonl",
            '{"id": "a", "title": "a"}\n\n{"id": "b", "title": "b", "priority": 9}',
            "line 3: priority",
        ),
        ("a.jsonl", '{"id": "a", "title": "a"}\n{"id": "b", "tit', "line 2: this is not JSON"),
        ("a.csv", 'TYPE,CONTENT,PRIORITY\ntask,"a\nb",1\ntask,b,7\n', "line 4: PRIORITY"),
        ("a.csv", 'TYPE,CONTENT\ntask,a\ntask,"b\ntask,c\n', "line 3: this row is not CSV"),
        ("a.csv", "TYPE,CONTENT\ntask,a, b\n", "line 2: this row has more cells"),
        ("a.yaml", "version: 3\ntasks:\n  build: {}\n", "line 1: this is another tool's file"),
        ("a.md", b"- [ ] a\n- [ ] \xe9\n", "line 2: this is not UTF-8"),
        (
            "a.json",
            '{"tasks": [{"id": 1, "title": "a",\n"subtasks": [\n{"id": 1, "title": "b"},\n{"id": 2}]}]}',
            "line 4: title is missing",
        ),
        ("a.yaml", "tasks:\n- title: a\n- title: b\n  status: soon\n", "line 4: status should be one of"),
        ("a.yaml", "tasks:\n- title: a\n  title: b\n", "line 3: the field title is given twice"),
        ("a.yaml", "tasks:\n- title: a: b\n", "line 2: this is not YAML"),
        ("a.yaml", "todori: 2\ntasks: 7\n", "line 1: a newer Todori"),
        ("a.yaml", "tasks:\n" + "- " * 300, "line 2: this is nested more than 100 deep"),
        ("a.yaml", "tasks: &a [*a]", "names nothing"),
        (
            "a.yaml",
            "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
            "aliases",
        ),
        ("a.md", "- [ ] a\n<<<<<<< HEAD\n- [ ] b\n=======\n>>>>>>> x\n", "line 2: git left a conflict"),
        ("a.md", "- [ ] é".encode("utf-16"), "not UTF-8"),
        ("a.yaml", "", "is empty"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_names_its_line_and_stores_nothing(refused, name, content, message):
    assert message in refused(name, content)


def test_a_file_past_the_limit_is_refused_unread(repo):
    with open(repo.root / "big.md", "wb") as file:
        file.truncate(100_000_001)
    assert "larger than 100,000,000 bytes" in repo.run("import", "big.md", code=1).stderr


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Title,Done\na,broken\nb,\nc,\n"),
        ("a.csv", "TYPE,CONTENT,PRIORITY\ntask,a,broken\ntask,b,\ntask,c,\n"),
        ("a.jsonl", "{}\n{}\n{}\n"),
        ("a.json", '[{"subtasks": [{}, {}]}]'),
        ("a.yaml", "tasks:\n- title: a: broken\n- title: b\n- title: c\n"),
    ],
    ids=lambda value: value[:7],
)
def test_too_many_tasks_are_refused_before_one_is_read(refused, monkeypatch, name, content):
    monkeypatch.setattr("todori_core.formats.items.MAX_TASKS", 2)
    assert "more than 2 tasks" in refused(name, content)
