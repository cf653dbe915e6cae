"""What `todori step` and `todori review` tell the main thread."""

from dataclasses import dataclass, field
from typing import Literal

from todori_core.text import printable
from todori_core.workers.roles import PREFIX


@dataclass(frozen=True)
class Turn:
    action: Literal["agent", "step", "stop"]
    lines: list[str] = field(default_factory=list)
    agent: str = ""
    prompt: str = ""
    refused: bool = False
    waiting: bool = False  # for a worker in the background
    awaits_user: bool = False  # it stops, and goes on once the user has answered

    def text(self) -> str:
        # The lines quote tickets, and only the last line may give an order.
        said = [printable(line).replace("NEXT", "Next") for line in self.lines]
        order = f"agent={PREFIX}{self.agent} prompt={self.prompt}" if self.agent else self.action
        return "\n".join([*said, f"NEXT {order}"])

    def as_json(self) -> dict[str, object]:
        worker = {"agent": PREFIX + self.agent, "prompt": self.prompt} if self.agent else {}
        return {"lines": self.lines, "next": self.action, **worker}
