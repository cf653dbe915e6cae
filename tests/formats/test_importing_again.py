import pytest


def test_the_files_changes_arrive_and_the_boards_stay(imported, repo):
    imported("TODO.md", "# A\n- [ ] Write the parser\n- [ ] Fix the logn page\n- [ ] Drop me\n- [ ] Old\n")
    repo.run("edit", "T1", "--title", "Write a fast parser", "--tag", "mine")
    repo.run("move", "T1", "Sprint")
    repo.run("rm", "T3")
    report = imported(
        "TODO.md", "# B\n- [ ] New\n- [ ] Fix the login page\n- [x] Write the parser\n- [ ] Drop me\n"
    )
    assert (report["added"], report["updated"]) == (["T5"], ["T1", "T2"])
    assert list(report["board"]) == ["Write a fast parser", "Fix the login page", "Old", "New"]
    parser = report["board"]["Write a fast parser"]
    assert (parser["status"], parser["column"], parser["tags"]) == ("done", "Done", ["B", "mine"])
    assert "no longer has 1 task" in report["notes"][0]


def test_work_done_on_the_board_is_not_undone(imported, repo):
    imported("TODO.md", "- [ ] One\n")
    repo.run("done", "T1")
    assert imported("TODO.md", "- [ ] One\n- [ ] Two\n")["board"]["One"]["status"] == "done"


def test_unticking_reopens(imported):
    imported("TODO.md", "- [x] One\n")
    task = imported("TODO.md", "- [ ] One\n")["board"]["One"]
    assert (task["status"], task["column"], task["completed"]) == ("pending", "Backlog", None)


def test_where_both_changed_the_board_wins_and_says_so(imported, repo):
    imported("t.json", {"tasks": [{"id": 1, "title": "One", "priority": "low"}]})
    repo.run("edit", "T1", "--priority", 99)
    report = imported("t.json", {"tasks": [{"id": 1, "title": "One", "priority": "high"}]})
    assert report["board"]["One"]["priority"] == 99
    assert report["notes"] == ['T1 keeps its own priority; the file has "70".']


def test_items_with_one_title_stay_apart(imported):
    text = "# A\n- [ ] Test\n- [x] Test\n# B\n- [ ] Test\n"
    assert imported("a/TODO.md", text)["added"] == ["T1", "T2", "T3"]
    assert imported("b/TODO.md", text)["added"] == ["T4", "T5", "T6"]
    report = imported("a/TODO.md", f"# C\n- [ ] Test\n{text}")
    assert (report["added"], report["updated"]) == (["T7"], [])


def test_similar_work_is_other_work(imported):
    imported("TODO.md", "- [ ] Add login\n- [x] Add search\n- [ ] Do step 1\n")
    assert (
        len(imported("TODO.md", "- [ ] Add logout\n- [ ] Add search tests\n- [ ] Do step 2\n")["added"]) == 3
    )


def test_a_moved_file_is_the_same_file(imported, repo):
    imported("TODO.md", "- [ ] One\n")
    repo.write({"TODO.md": None})
    assert imported("docs/todo.md", "- [ ] One\n")["added"] == []
    assert imported("docs/todo.md", "- [x] One\n")["updated"] == ["T1"]


def test_ids_count_within_one_file_only(imported):
    def file(*titles):
        return {"tasks": [{"id": number, "title": title} for number, title in enumerate(titles, 1)]}

    imported("t.json", file("Parse", "Print"))
    assert imported("t.json", file("Parse", "Render"))["updated"] == ["T2"]
    assert imported("t.json", file("Plan", "Parse", "Render"))["added"] == ["T3"]
    assert imported("t.json", file("Cook", "Serve"))["added"] == ["T4", "T5"]


def test_a_clone_knows_what_was_imported(imported, repo, clone):
    imported("TODO.md", "- [ ] One\n- [ ] Two\n- [ ] Three\n")
    repo.run("edit", "T1", "--title", "Mine")
    repo.run("rm", "T3")
    repo.run("export")
    repo.commit({"TODO.md": repo.read("TODO.md"), ".todori/tasks.yaml": repo.read(".todori/tasks.yaml")})
    other = clone()
    assert other.json("import", "TODO.md")["added"] == []
    assert [task["title"] for task in other.tasks().values()] == ["Mine", "Two"]


@pytest.mark.parametrize(
    "progress",
    [
        ["done", "T2"],
        ["claim", "--task", "T2"],
        ["move", "T2", "Sprint"],
        ["edit", "T2", "--comment", "Hm"],
        ["rm", "T2"],
    ],
)
def test_an_id_alone_hands_on_no_progress(imported, repo, progress):
    imported("tasks.md", "- [ ] T001 Make the table\n- [ ] T002 Add the form\n")
    repo.run(*progress)
    before = repo.tasks()
    report = imported("tasks.md", "- [ ] T001 Make the table\n- [ ] T002 Add the receipt\n")
    new = report["board"]["Add the receipt"]
    assert (new["id"], new["status"], new["column"], new["comments"]) == ("T3", "pending", "Backlog", [])
    assert repo.tasks() == before | {"T3": new}


def test_more_work_under_a_finished_tasks_words_is_new_work(imported, repo):
    imported("TODO.md", "- [ ] Add the form\n")
    repo.run("done", "T1")
    assert imported("TODO.md", "- [ ] Add the form validation\n")["added"] == ["T2"]


def test_a_title_that_returns_is_not_the_task_that_took_its_id(imported, repo):
    for title in ("Print", "Render"):
        imported("tasks.md", f"- [ ] T001 Parse\n- [ ] T002 {title}\n")
    repo.run("done", "T2")
    assert (
        imported("tasks.md", "- [ ] T001 Parse\n- [ ] T002 Print\n")["board"]["Print"]["status"] == "pending"
    )


def test_a_task_whose_title_held_its_number_is_found_again(imported):
    imported("tasks.md", "- [ ] 1. 準備\n- [ ] 2. 実装\n")
    report = imported("tasks.md", "- [ ] 1. 準備\n- [ ] 2. 実装\n- [ ] 2.1 確認\n")
    assert (report["added"], list(report["board"])) == (["T3"], ["準備", "実装", "確認"])


def test_a_ticked_task_is_open_until_its_subtasks_are_ticked(imported, repo):
    text = "- [x] Ship\n  - [x] Draw\n    - [ ] Refund\n"
    report = imported("TODO.md", text)
    assert [task["status"] for task in report["board"].values()] == ["pending"] * 3
    assert (repo.json("next")["id"], "reopened" in report["notes"][0]) == ("T1", True)
    assert imported("TODO.md", text.replace("[ ]", "[x]"))["board"]["Ship"]["column"] == "Done"


def test_a_new_subtask_reopens_what_was_finished_on_the_board(imported, repo):
    imported("TODO.md", "- [ ] Ship\n")
    repo.run("done", "T1")
    report = imported("TODO.md", "- [ ] Ship\n  - [ ] Refund\n")
    assert (report["updated"], report["board"]["Refund"]["column"]) == (["T1"], "Backlog")


@pytest.mark.parametrize(
    "outline",
    [
        "- [ ] 1. Build {0}\n  - [ ] 1.1 Write unit tests\n",
        "## Phase 1: {0}\n- [ ] T001 Build {0}\n- [ ] T002 Write unit tests\n",
    ],
)
def test_a_title_that_comes_again_under_other_work_is_not_done(repo, imported, outline):
    imported("tasks.md", outline.format("login"))
    repo.run("done", "T2")
    imported("tasks.md", outline.format("billing"))
    tests = [task["status"] for task in repo.tasks().values() if task["title"] == "Write unit tests"]
    assert tests == ["done", "pending"]


def test_a_finished_task_stays_one_when_its_heading_is_renamed(repo, imported):
    imported("tasks.md", "## Now\n- [ ] Sign in\n- [ ] Write tests\n")
    repo.run("done", "T2")
    assert imported("tasks.md", "## This week\n- [ ] Sign in\n- [ ] Write tests\n")["added"] == []
