"""What the user asked of a run, and how much of it is used up."""

from dataclasses import dataclass, field

from todori_core.board.versioned import dropping
from todori_core.workers.stored import Stored


@dataclass
class Run(Stored):
    """Shared by the run's processes."""

    kind = "run"
    upgrades = (dropping("handed_over"),)

    jobs: int = 1
    max_cost: float | None = None
    max_units: int | None = None
    worker_timeout: float = 1800
    remote: str = ""
    branch: str = ""
    lease: float = 120
    cost: float = 0
    shares: dict[str, float] = field(default_factory=dict)  # what each lane's worker may yet spend
    started: list[int] = field(default_factory=list)
    stopped: str = ""

    @property
    def is_parallel(self) -> bool:
        return self.jobs > 1 or bool(self.remote)

    def allot(self, lane: str, workers: int) -> float | None:
        """A worker's cost is known only when it ends, so those that run at once divide what is left."""
        if self.max_cost is None:
            return None
        self.shares.pop(lane, None)
        left = self.max_cost - self.cost - sum(self.shares.values())
        self.shares[lane] = max(left, 0) / max(workers - len(self.shares), 1)
        return self.shares[lane]

    def may_start(self, task: int) -> bool:
        return task in self.started or self.max_units is None or len(self.started) < self.max_units
