"""One column. It draws only the cards in view, however many it has."""

from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from todori_core.board.task import task_id
from todori_core.memory import labels
from todori_core.text import one_line
from todori_core.ui.board.cards import Card
from todori_core.ui.cells import steady

CARD_HEIGHT = 2

_KEYS = {
    "up,k": "step(-1)",
    "down,j": "step(1)",
    "pageup": "page(-1)",
    "pagedown": "page(1)",
    "home,g": "step(-1000000000)",
    "end,G": "step(1000000000)",
    "left,h": "app.neighbour(-1)",
    "right,l": "app.neighbour(1)",
    "H,less_than_sign,shift+left": "app.push(-1)",
    **{str(digit): f"app.send({digit - 1})" for digit in range(1, 10)},
}


class Column(ScrollView, can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"column--cursor"}
    # Priority keys take effect in the order typed, however quickly, so a move meets the right card.
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(keys, action, show=False, priority=True) for keys, action in _KEYS.items()),
        Binding("L,greater_than_sign,shift+right", "app.push(1)", "Move", key_display="< >", priority=True),
        Binding("enter", "app.zoom", "Details", priority=True),
    ]

    class Pointed(Message):
        """The user has pointed at a card."""

    def __init__(self, name: str, place: int) -> None:
        super().__init__(name=name)
        self.place = place
        self.cards: list[Card] = []
        self.stages: dict[int, str] = {}
        self.cursor = 0

    @property
    def card(self) -> Card | None:
        return self.cards[self.cursor] if self.cards else None

    def show(self, cards: list[Card], stages: dict[int, str]) -> None:
        """The cursor stays on its card, wherever that is now."""
        former = self.card
        self.cards, self.stages = cards, stages
        self.virtual_size = Size(0, len(cards) * CARD_HEIGHT)
        self.border_title = Text(f"{self.place + 1} {steady(one_line(self.name or ''))}")
        self.border_subtitle = f"{len(cards):,}"
        place = self.place_of(former.number) if former else 0
        self.point(self.cursor if place is None else place, scroll=place != self.cursor)

    def place_of(self, number: int) -> int | None:
        return next((index for index, card in enumerate(self.cards) if card.number == number), None)

    def point(self, index: int, *, scroll: bool = True) -> None:
        self.cursor = max(0, min(index, len(self.cards) - 1))
        if scroll:
            card = Region(0, self.cursor * CARD_HEIGHT, 1, CARD_HEIGHT)
            self.call_after_refresh(self.scroll_to_region, card, animate=False)
        self.refresh()

    def action_step(self, by: int) -> None:
        self.point(self.cursor + by)
        self.post_message(self.Pointed())

    def action_page(self, by: int) -> None:
        self.action_step(by * max(1, self.size.height // CARD_HEIGHT))

    def on_focus(self) -> None:
        self.post_message(self.Pointed())

    def on_click(self, event: events.Click) -> None:
        if offset := event.get_content_offset(self):
            self.action_step((offset.y + self.scroll_offset.y) // CARD_HEIGHT - self.cursor)

    def render_line(self, y: int) -> Strip:
        index, row = divmod(y + self.scroll_offset.y, CARD_HEIGHT)
        width, style = self.scrollable_content_region.width, self.rich_style
        if index >= len(self.cards):
            return Strip.blank(width, style)
        card = self.cards[index]
        if index == self.cursor and self.has_class("current"):
            style += self.get_component_rich_style("column--cursor")
        text = _facts(card, self.stages.get(card.number)) if row else _title(card)
        text.truncate(width, overflow="ellipsis", pad=True)
        return Strip(text.render(self.app.console), width).apply_style(style)


def _title(card: Card) -> Text:
    return Text.assemble((steady(one_line(card.title)), Style(strike=card.status == "cancelled")))


def _facts(card: Card, stage: str | None) -> Text:
    facts = [
        (f"{card.subtasks_done}/{card.subtasks}" if card.subtasks else "", "dim"),
        (f"@{one_line(card.assignee)}" if card.assignee and not stage else "", "dim"),
        (f"p{card.priority}" if not card.built else "", "dim"),
    ]
    parts = [(task_id(card.number), "dim"), _state(card, stage), *facts]
    return Text.assemble(" ", *(Text.assemble(part, " ") for part in parts if part[0]))


def _state(card: Card, stage: str | None) -> tuple[str, str]:
    if stage:
        return f"▶ {stage}", "bold cyan"
    if card.built:
        label = labels.for_card(card.standing, card.proof, card.grades)
        return label, "green" if label.startswith("✓") else "yellow"
    if card.status != "pending":
        return card.status, {"blocked": "red", "in-progress": "cyan"}.get(card.status, "dim")
    return "waits" if card.waiting else "", "yellow"
