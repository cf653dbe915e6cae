"""The benchmark's own logic. What it times is no part of the tests."""

import sys

import pytest

from benchmarks import tables
from benchmarks.bench import NoAnswerError, Sample, in_turns, open_bench
from benchmarks.scale import growth, inputs
from todori_core.cli.main import todori


@pytest.mark.thorough
def test_the_tour_times_every_command():
    with open_bench(by_cpu=False) as bench:
        samples = inputs.on_board(bench, inputs.MIXED, 30)
        assert {"MCP `todo`", "PreToolUse, a worker's Write"} <= samples.keys()
        timed = {name.replace("`", " ").split()[0] for name in samples}
        assert {*todori.list_commands(None)} - timed <= {"walk"}  # its time is the app's and the browser's

        hungry = bench.time([sys.executable, "-c", "print(len(b'x' * 200_000_000))"], bench.host.root)
        assert hungry.saying("200000000").megabytes > 200 > 30 > bench.bare().megabytes
        with pytest.raises(NoAnswerError, match="no task"), bench.repository() as repo:
            bench.todori(repo.root, "show", "T9")


def test_the_warming_round_does_not_count():
    times = iter([900, 3, 1, 2])
    assert in_turns({"case": lambda: Sample(next(times), 0)}, rounds=3) == {"case": 2}


def test_time_or_memory_that_grows_too_fast_is_a_miss():
    small = dict.fromkeys(("flat", "linear", "slow", "large"), Sample(50, 50, 20))
    large = small | {
        "linear": Sample(500, 500, 20),
        "slow": Sample(650, 650, 20),
        "large": Sample(50, 50, 260),
    }
    table = growth.compared({"": (small, large)}, ["Small", "Large"])
    assert {row[0]: row[-1] for row in table.rows} == {"linear": "yes", "slow": "**no**", "large": "**no**"}
    assert table.misses == 2


def test_a_table_replaces_only_its_own_place(tmp_path, monkeypatch):
    page = "<!-- benchmark: a -->\n{}\n<!-- end -->\nProse\n<!-- benchmark: b -->\nkept\n<!-- end -->\n"
    monkeypatch.setattr(tables, "PAGE", tmp_path / "page.md")
    tables.PAGE.write_text(page.format("old"))
    tables.publish("a", r"new \1")
    assert tables.PAGE.read_text() == page.format(r"new \1")
    with pytest.raises(LookupError, match="no place"):
        tables.publish("c", "lost")
