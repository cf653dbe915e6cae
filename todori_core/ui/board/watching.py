"""What the screen shows, kept up with the board and the list on disk."""

from todori_core.board import columns, moves
from todori_core.memory import branch_watch
from todori_core.memory.onlooking import watched_board
from todori_core.memory.working_list import journal
from todori_core.memory.working_list.finding import Onlooker
from todori_core.memory.working_list.items import WorkingList
from todori_core.sprint.state import Unit
from todori_core.ui.board import cards
from todori_core.ui.board.cards import Card
from todori_core.ui.board.search import SearchIndex
from todori_core.ui.sprint_line import active_units, stage_text
from todori_core.workspace.project import Project


class Watcher:
    """It holds no connection, so the board may be made, replaced or restored meanwhile."""

    def __init__(self, project: Project, session: str | None) -> None:
        self.project = project
        self.cards: dict[str, list[Card]] = {}
        self.units: list[Unit] = []
        self.plan = WorkingList()
        self._lists = Onlooker(project, session)
        self._board_stamp: object = None
        self._list_stamp: object = None
        self._index: SearchIndex | None = None
        self._indexed: object = None  # the board's stamp at that time

    @property
    def stages(self) -> dict[int, str]:
        return {unit.task: stage_text(unit) for unit in self.units}

    def board_changed(self) -> bool:
        with watched_board(self.project) as board:
            branch_watch.catch_up(self.project, board)
            stamp, units = cards.stamp(board), active_units(self.project, board)
            if (stamp, units) == (self._board_stamp, self.units):
                return False
            if stamp != self._board_stamp:
                self.cards = cards.by_column(board)
            self._board_stamp, self.units = stamp, units
        return True

    def list_changed(self) -> bool:
        key, _ = stamp = self._lists.latest()
        if stamp == self._list_stamp:
            return False
        self._list_stamp, self.plan = stamp, journal.load(key) if key else WorkingList()
        return True

    def matching(self, query: str) -> dict[str, list[Card]]:
        if not query.strip():
            return self.cards
        self._index = self._index or SearchIndex()
        if self._indexed != self._board_stamp:
            with watched_board(self.project) as board:
                self._index.catch_up(board)
            self._indexed = self._board_stamp
        found = self._index.units_with(query)
        return {name: [card for card in some if card.number in found] for name, some in self.cards.items()}

    def cost_of_moving(self, card: Card) -> str:
        """What moving the card back would not undo."""
        if card.number in self.stages:
            return "is being built, and moving it stops that"
        return "will no longer count as verified" if card.proof else ""

    def move(self, card: Card, column: str) -> None:
        with watched_board(self.project) as board, board.transaction():
            moves.move(board, card.number, columns.resolve(board, column))

    def close(self) -> None:
        if self._index:
            self._index.close()
