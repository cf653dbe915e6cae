"""How a cost may grow with the input."""

from benchmarks.bench import Sample
from benchmarks.tables import Table, figure, times

MOST_GROWTH = 12  # for ten times the input
MOST_MEGABYTES = 250  # on 10,000 tasks
NOISE_MS = 10  # a single call that is quicker than this says little
FLAT = 1.5


def growth(small: Sample, large: Sample) -> float:
    """Of time or of memory, whichever grew more."""
    slower = max(large.cpu_ms, NOISE_MS) / max(small.cpu_ms, NOISE_MS)
    return max(slower, large.megabytes / (small.megabytes or 1))


def cost(sample: Sample) -> str:
    return f"{figure(sample.ms)} ms" + (f", {sample.megabytes:,.0f} MB" if sample.megabytes else "")


def compared(tours: dict[str, tuple[dict[str, Sample], dict[str, Sample]]], sizes: list[str]) -> Table:
    """Each tour on a small input and on ten times that. What hardly grows is only counted."""
    table, flat = Table(["", *sizes, "Growth"]), 0
    for note, (small, large) in tours.items():
        for name in small:
            if (grown := growth(small[name], large[name])) < FLAT:
                flat += 1
            else:
                costs = cost(small[name]), cost(large[name])
                table.add(name + note, *costs, times(grown), holds=grown <= MOST_GROWTH)
    table.notes.append(f"The other {flat} measurements grow less than {FLAT}×.")
    return table
