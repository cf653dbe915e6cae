"""Backlog.md, GitHub, Jira and Linear."""

import csv
import io
import json

import pytest

RENEWAL = """\
---
id: TASK-7
title: 'Loans: renew one'
status: In Progress
assignee: [@desk, "@shelf"]
created_date: '2026-01-02 09:30'
labels:
  - loans
dependencies: [task-003]
priority: high
ordinal: 2000
---

## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
From the loans page.

## Acceptance Criteria
- [ ] only quoted
<!-- SECTION:DESCRIPTION:END -->

## Acceptance Criteria
<!-- AC:BEGIN -->
- [x] #1 The due date moves
  by 14 days
- [ ] #2 A reserved book is refused
<!-- AC:END -->

## Definition of Done
- [ ] #1 Tests pass

## Comments

<!-- COMMENTS:BEGIN -->
author: @desk
created: 2026-01-03 10:00
---
Mind holidays.
---
<!-- COMMENTS:END -->

## Implementation Notes
"""

JIRA = [
    ["Summary", "Issue key", "Issue id", "Issue Type", "Status", "Status Category", "Priority", "Resolution",
     "Created", "Labels", "Labels", "Description", "Comment", "Parent",
     "Outward issue link (Blocks)", "Votes"],
    ["Add the endpoint", "LIB-3", "103", "Sub-task", "Done", "Done", "Lowest", "Done",
     "02/Jan/26 3:05 PM", "", "", "", "", "102", "", ""],
    ["Renew a loan", "LIB-2", "102", "Story", "To Do", "To Do", "High", "",
     "01/Jan/26 9:00 AM", "loans", "web", 'One; "two",\nthree',
     "03/Jan/26 1:00 PM;desk;Yes; soon", "", "LIB-5", "4"],
    ["Fines", "LIB-4", "104", "Bug", "Closed", "Done", "Major", "Won't Do",
     "01/02/2026", "", "", "", "", "", "", ""],
    ["Remind", "LIB-5", "105", "Task", "With QA", "In Progress", "Soon", "", "", "", "", "", "", "", "", ""],
]  # fmt: skip

LINEAR = """\
ID,Team,Title,Status,Priority,Assignee,Labels,Created,Completed,Archived,Parent issue,Blocked by
L-1,Desk,"'+1 button",Backlog,Urgent,desk,"ui, web","Wed May 13 2026 11:21:41 GMT+0200 (CEST)",,,,"L-3"
"L-2","Desk","Count","Shipped","No priority",,"",,"2026-06-01T10:00:00.000Z","2026-07-01T10:00:00.000Z","L-1",
"L-3","Desk","Store","Todo","Low",,"",,,,,
"L-4","Desk","Dropped","Todo","Low",,"",,,"2026-07-01T10:00:00.000Z",,
"""


def task_file(name, title, status="To Do", more=""):
    return f"---\nid: {name}\ntitle: {title}\nstatus: {status}\n{more}---\n"


def table(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


def fields(task, *names):
    return [task[name] for name in names]


@pytest.mark.parametrize("content", [RENEWAL, ("\ufeff" + RENEWAL.replace("\n", "\r\n")).encode()])
def test_a_task_of_backlog_md(imported, content):
    [task] = imported("task-7.md", content)["board"].values()
    assert fields(task, "title", "status", "priority", "tags", "assignee", "created") == [
        "Loans: renew one", "in-progress", 70, ["loans"], "desk", "2026-01-02T09:30:00.000Z",
    ]  # fmt: skip
    assert task["criteria"] == ["The due date moves by 14 days", "A reserved book is refused"]
    assert task["description"] == (
        "From the loans page.\n\n## Acceptance Criteria\n- [ ] only quoted\n\n"
        "## Definition of Done\n\n- [ ] #1 Tests pass"
    )
    assert fields(task["comments"][0], "author", "text") == ["desk", "Mind holidays."]
    assert task["details"]["backlog_md"] == {"ordinal": 2000, "assignee": ["@desk", "@shelf"]}


def test_a_folder_of_backlog_md(repo, imported):
    repo.write(
        {
            "backlog/config.yml": 'statuses: ["Offen", "In Progress", "Prüfung", "Fertig"]\n',
            "backlog/tasks/readme.md": "Our tasks\n",
            "backlog/tasks/task-10 - Ten.md": task_file("task-10", "Ten", "Fertig"),
            "backlog/tasks/task-7.1 - Part.md": task_file(
                "task-7.1", "Part", "Prüfung", "parent_task_id: 7\n"
            ),
            "backlog/completed/task-3 - Old.md": task_file("TASK-3", "Old", "Done"),
            "backlog/drafts/draft-3 - Idea.md": task_file("DRAFT-3", "Idea", "Draft"),
            "backlog/archive/tasks/task-3 - Gone.md": task_file("TASK-3", "Gone"),
            "backlog/docs/doc-1 - Guide.md": "- [ ] no task\n",
        }
    )
    imported("backlog/tasks/task-7 - Renew.md", RENEWAL)
    repo.run("import", "backlog")
    assert [fields(task, "title", "status", "parent", "depends_on") for task in repo.tasks().values()] == [
        ["Loans: renew one", "in-progress", None, ["T4"]],
        ["Part", "in-progress", "T1", []],
        ["Ten", "done", None, []],
        ["Old", "done", None, []],
        ["Idea", "deferred", None, []],
        ["Gone", "cancelled", None, []],
    ]
    for folder in (".", "backlog/tasks"):
        assert fields(repo.json("import", folder), "added", "updated") == [[], []]


@pytest.mark.parametrize(
    ("content", "message"),
    [("---\nid: task-2\nstatus: Done\n---\n", "title is missing"), ("# Notes\n", "no front matter")],
)
def test_one_bad_file_refuses_the_folder(repo, content, message):
    repo.write({"backlog/tasks/task-1.md": task_file("task-1", "One"), "backlog/tasks/task-2.md": content})
    said = repo.run("import", "backlog", code=1).stderr
    assert "task-2.md, line" in said and message in said
    assert repo.tasks() == {}


def test_github(imported):
    issues = [
        {"number": 12, "title": "Renew", "state": "OPEN", "body": "One\r\nTwo", "labels": [{"name": "bug"}],
         "assignees": [{"login": "desk"}], "milestone": {"title": "v1"}, "closedAt": None, "url": "u",
         "comments": [{"author": {"login": "shelf"}, "body": "Soon", "createdAt": "2026-01-02T00:00:00Z"}]},
        {"number": 9, "title": "Search", "state": "CLOSED", "stateReason": "COMPLETED", "body": ""},
        {"number": 10, "title": "Fax", "state": "closed", "state_reason": "not_planned", "comments": 2},
        {"number": 11, "title": "A change", "state": "open", "pull_request": {"url": "u"}},
    ]  # fmt: skip
    report = imported("issues.json", issues)
    search, fax, renew = report["board"].values()
    assert (report["format"], search["column"], fax["status"]) == ("GitHub", "Done", "cancelled")
    assert fields(renew, "description", "tags", "assignee") == ["One\nTwo", ["bug", "v1"], "desk"]
    assert fields(renew["comments"][0], "author", "text") == ["shelf", "Soon"]
    assert renew["details"] == {"source": "GitHub", "source_id": "#12", "github": {"url": "u"}}
    assert "--unassigned" in report["notes"][-1]
    by_line = "".join(json.dumps(issue) + "\n" for issue in issues)
    assert fields(imported("again.jsonl", by_line, "--unassigned"), "added", "updated") == [[], ["T3"]]


def test_an_export_with_fewer_fields_clears_nothing(imported):
    issue = {"number": 1, "title": "One", "state": "CLOSED", "body": "Why", "labels": [{"name": "ui"}]}
    imported("a.json", [issue])
    task = imported("a.json", [{"number": 1, "title": "One"}])["board"]["One"]
    assert fields(task, "status", "column", "description", "tags") == ["done", "Done", "Why", ["ui"]]
    assert imported("a.json", [issue | {"body": "How"}])["board"]["One"]["description"] == "How"


def test_an_issue_is_followed_through_a_new_title_but_not_into_another_project(imported, repo):
    issue = {"number": 1, "title": "One", "state": "OPEN", "createdAt": "2026-01-02T09:00:00Z"}
    imported("a.json", [issue])
    repo.run("move", "T1", "Sprint")
    assert imported("b.json", [issue | {"title": "Another name"}])["updated"] == ["T1"]
    assert imported("b.json", [issue | {"createdAt": "2025-05-05T09:00:00Z"}])["added"] == ["T2"]


@pytest.mark.parametrize(
    "content",
    [
        table(JIRA),
        ("\ufeffsep=;\r\n" + table(JIRA, ";")).encode(),
        table([["Our issues"], [], [name.upper() for name in JIRA[0]], *JIRA[1:], [""] * 16], "\t"),
        f"```csv\n{table(JIRA)}```\n",
    ],
    ids=["clean", "from a spreadsheet", "with a title", "from a chat"],
)
def test_jira(imported, content):
    report = imported("Jira.csv", content)
    endpoint, renew, fines, remind = report["board"].values()
    assert fields(endpoint, "parent", "status", "priority", "tags") == ["T2", "done", 10, []]
    assert fields(renew, "tags", "description", "created") == [
        ["loans", "web", "story"], 'One; "two",\nthree', "2026-01-01T09:00:00.000Z",
    ]  # fmt: skip
    assert fields(renew["comments"][0], "author", "text") == ["desk", "Yes; soon"]
    assert renew["details"] == {"source": "Jira", "source_id": "LIB-2", "jira": {"votes": "4"}}
    assert (fines["status"], fines["details"]["jira"]) == ("cancelled", {"created": "01/02/2026"})
    assert fields(remind, "status", "tags", "depends_on") == ["in-progress", ["With QA"], ["T2"]]
    assert imported("Jira (1).csv", content)["added"] == []


def test_jira_in_another_language(imported):
    rows = "Résumé,Clé de ticket,État,Résolu\nPrêter,P-1,À faire,\nRendre,P-2,Livré,19/févr./26 7:31 PM\n"
    assert [task["status"] for task in imported("a.csv", rows)["board"].values()] == ["pending", "done"]


def test_a_later_export_links_to_the_tasks_of_an_earlier_one(imported):
    header = "Summary,Issue key,Parent\n"
    imported("a.csv", f"{header}Story,L-1,\n")
    assert imported("b.csv", f"{header}Part,L-2,L-1\n")["board"]["Part"]["parent"] == "T1"


@pytest.mark.parametrize(
    "rows",
    [
        "Summary,Issue key,Issue Type,Parent\nLoans,L-1,Epic,\nRenew,L-2,Feature,L-1\nRemind,L-3,Spike,L-1\n",
        "Summary,Issue key,Epic Link\nLoans,L-1,\nRenew,L-2,L-1\nRemind,L-3,Loans\n",
        "Summary,Issue key,Issue Type,Parent\nLoans,L-1,Épica,\nRenew,L-2,Error,L-1\nRemind,L-3,Otro,L-1\n"
        "Crash,L-4,Error,\n",
        "ID,Title,Parent issue\nL-1,Loans,\nL-2,Renew,L-1\nL-3,Remind,L-1\nL-4,Mail,L-3\n",
        "ID,Team,Title,Parent issue\nL-1,Web,Loans,\nL-2,Web,Renew,L-1\nL-3,Web,Remind,L-1\n"
        + "".join(f"M-{number},Web,More {number},L-1\n" for number in range(11)),
    ],
)
def test_the_stories_of_an_epic_are_units(imported, rows):
    board = imported("a.csv", rows)["board"]
    for story in (board["Renew"], board["Remind"]):
        assert (story["parent"], story["tags"][0], story["details"]["epic"]) == (None, "Loans", "L-1")
    assert board["Loans"]["status"] == "deferred"
    assert fields(imported("a.csv", rows), "added", "updated") == [[], []]


def test_an_epic_hands_its_order_to_its_stories_and_is_never_built(repo, imported):
    rows = """Summary,Issue key,Issue Type,Parent,Blocked by
        Sign in,L-1,Task,,
        Loans,L-2,Epic,,L-1
        Renew,L-3,Story,L-2,
        Endpoint,L-4,Sub-task,L-3,
        Fines,L-5,Story,L-9,L-2"""
    board = imported("a.csv", rows)["board"]
    assert [board[title]["depends_on"] for title in ("Renew", "Fines")] == [["T1"], ["T3"]]
    assert (board["Endpoint"]["parent"], board["Fines"]["details"]["epic"]) == ("T3", "L-9")
    assert len(repo.json("list", "--tag", "Loans")) == 1
    repo.run("sprint", "--apply")
    planned = [task["title"] for task in repo.tasks().values() if task["column"] == "Sprint"]
    assert planned == ["Sign in", "Renew", "Endpoint", "Fines"]


def test_a_story_is_tagged_with_an_epic_that_the_export_left_out(imported):
    rows = "Summary,Issue key,Issue Type,Parent,Parent summary\nRenew,L-2,Story,10001,Loans\n"
    assert imported("a.csv", rows)["board"]["Renew"]["tags"] == ["Loans", "story"]


def test_the_sub_issues_of_an_epic_on_github_are_units(imported):
    issues = [
        {"number": 1, "title": "Loans", "labels": ["Epic"]},
        {"number": 2, "title": "Renew", "parent": {"number": 1}},
    ]
    assert fields(imported("a.json", issues)["board"]["Renew"], "parent", "tags") == [None, ["Loans"]]


def test_linear(imported):
    report = imported("export", LINEAR)
    button, count, _, dropped = report["board"].values()
    assert fields(button, "title", "priority", "tags", "depends_on", "created") == [
        "+1 button", 90, ["ui", "web"], ["T3"], "2026-05-13T09:21:41.000Z",
    ]  # fmt: skip
    assert fields(count, "status", "parent", "completed") == ["done", "T1", "2026-06-01T10:00:00.000Z"]
    assert (report["format"], dropped["status"]) == ("Linear", "cancelled")


def test_a_status_may_have_an_emoji_beside_it(imported):
    board = imported("a.csv", "Task,Status\nOne,✅ Done\nTwo,In progress 🚧\nThree,Done?\n")["board"]
    assert [task["status"] for task in board.values()] == ["done", "in-progress", "pending"]


def test_gh_may_be_asked_for_little_more_than_titles(imported):
    assert list(imported("a.json", [{"title": "Renew", "labels": []}])["board"]) == ["Renew"]


def test_a_sheet_with_a_title_column(imported):
    board = imported("a.csv", "Title,Done,Hours\nOne,TRUE,2\nRead, then sign,FALSE,\n")["board"]
    assert {title: task["status"] for title, task in board.items()} == {
        "One": "done",
        "Read, then sign": "pending",
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "Name,Mail\nDesk,d@example.com\n", "no header with Title"),
        ("a.csv", "Title,Status\nOne,Done\n,Done\n", "line 3: this row has no title"),
        ("a.csv", "Title,Done\nOne,maybe\n", "line 2: done should be a date, yes or no"),
        ("a.csv", "Summary,Issue key\nOne,L-1\nTwo,L-1\n", "line 3: L-1 is also at line 2"),
        ("a.csv", "Summary,Issue key\nOne,L-1\nTotal,\n", "line 3: this row has no issue key"),
        ("a.md", "# Terms\n- [a] An option\n", "no checkbox"),
        ("a.json", '[{"number": 1, "title": "a"},\n{"number": 2}]', "line 2: title is missing"),
        ("a.json", '[{"number": 1, "title": "a", "state": "WAITING"}]', "state should be"),
        ("a.json", '[{"id": 1, "title": "a", "completed": true}]', "not Task Master's"),
        ("a.json", '{"tasks": [], "finished": [{"id": 1, "title": "a"}]}', "finished holds tasks too"),
        ("a.jsonl", '{"id": 1, "title": "a", "done": true}\n', "not Beads'"),
        ("a.md", "- [ ] One\n\n| [ ] | Two |\n", "line 3: this checkbox is in a table"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_not_understood_is_refused(refused, name, content, message):
    assert message in refused(name, content)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", table(JIRA)),
        ("a.txt", LINEAR),
        ("a.csv", "Name;Hours\nOne;2\n"),
        ("a.md", "# Plan\n- [ ] One\n"),
        ("a.md", RENEWAL),
        ("a.yaml", "tasks:\n- title: One\n"),
        ("a.json", '[{"number": 1, "title": "a"}]'),
    ],
    ids=lambda value: value[:8],
)
def test_a_batch_points_to_import_for_other_formats(repo, name, content):
    repo.write({name: content})
    assert f"todori import {name}" in repo.run("add", "--batch", name, code=1).stderr
    assert repo.tasks() == {}


def test_titles_with_commas_and_brackets_are_still_a_batch(repo):
    repo.write({"a.txt": "Summary, then details\n[bug] Totals, again\n"})
    assert len(repo.json("add", "--batch", "a.txt")) == 2
