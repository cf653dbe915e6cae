"""Tokens as they are billed, over all requests, and dollars where Claude Code reports them."""

from typing import TypedDict

_HEADINGS = ("Billed", "input", "cache write", "cache read", "output")


class Bill(TypedDict):
    input: int
    cache_write: int
    cache_read: int
    output: int
    dollars: float | None  # None if the host did not say


def add_up(bills: list[Bill]) -> Bill:
    """The sum has dollars only if every part has, since too low a figure would mislead."""
    dollars = [bill["dollars"] for bill in bills if bill["dollars"] is not None]
    return Bill(
        input=sum(bill["input"] for bill in bills),
        cache_write=sum(bill["cache_write"] for bill in bills),
        cache_read=sum(bill["cache_read"] for bill in bills),
        output=sum(bill["output"] for bill in bills),
        dollars=round(sum(dollars), 6) if bills and len(dollars) == len(bills) else None,
    )


def count_tokens(bill: Bill) -> int:
    return sum(_token_counts(bill))


def dollars_text(dollars: float) -> str:
    return "<$0.01" if 0 < dollars < 0.005 else f"${dollars:,.2f}"


def table_lines(by_role: dict[str, Bill]) -> list[str]:
    """A row for each role and one for the total, in aligned columns."""
    if not by_role:
        return []
    rows = [[*_HEADINGS, ""]]
    for role, bill in {**by_role, "total": add_up(list(by_role.values()))}.items():
        dollars = "" if bill["dollars"] is None else dollars_text(bill["dollars"])
        rows.append([role, *(f"{count:,}" for count in _token_counts(bill)), dollars])
    role_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = []
    for role, *cells in rows:
        figures = "  ".join(cell.rjust(width) for cell, width in zip(cells, widths, strict=True))
        lines.append(f"{role.ljust(role_width)}  {figures}".rstrip())
    return lines


def _token_counts(bill: Bill) -> tuple[int, int, int, int]:
    return bill["input"], bill["cache_write"], bill["cache_read"], bill["output"]
