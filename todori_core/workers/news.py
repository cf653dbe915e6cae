"""Lines for the user that no step has printed yet."""

from dataclasses import dataclass, field

from todori_core.board.store import Board
from todori_core.workers.stored import Stored
from todori_core.workspace.project import Project


@dataclass
class News(Stored):
    kind = "news"
    per_lane = True

    lines: list[str] = field(default_factory=list)

    @classmethod
    def tell(cls, project: Project, board: Board, *lines: str) -> None:
        with cls.changing(project, board) as news:
            news.lines += [line for line in lines if line not in news.lines]

    @classmethod
    def catch_up(cls, project: Project, board: Board, *, pull: bool = True) -> None:
        """Exchange changes with Todoist, if the board is linked, and pass on any trouble."""
        from todori_core.todoist import mirror  # not at the top: SessionStart imports this module

        if trouble := mirror.catch_up(project, board, pull=pull):
            cls.tell(project, board, *trouble)

    @classmethod
    def take(cls, project: Project, board: Board) -> list[str]:
        with board.transaction():
            news = cls.load(project, board) or cls()
            cls.remove(project, board)
        return news.lines
