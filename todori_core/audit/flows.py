"""The two flows that hand work to workers, by the name that an assignment gives."""

from todori_core.audit import audit
from todori_core.sprint import machine
from todori_core.workers.jobs import Flow

FLOWS: dict[str, Flow] = {"execute": machine.advance, "review": audit.advance}
