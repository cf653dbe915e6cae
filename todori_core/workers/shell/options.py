"""Reading a program's arguments against the options that are known to be harmless."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from todori_core.text import one_line
from todori_core.workers.shell.ruling import Refusal


@dataclass
class Arguments:
    options: list[tuple[str, str]] = field(default_factory=list)  # each name with its value
    operands: list[str] = field(default_factory=list)
    mixed: bool = False  # an option follows an operand, where BSD tools take it for another operand

    def has(self, *names: str) -> bool:
        return any(name in names for name, _ in self.options)

    def values(self, *names: str) -> list[str]:
        return [value for name, value in self.options if name in names]


@dataclass(frozen=True)
class Options:
    """`short` is as for getopt. `long` is names between spaces, with `=` after those that need a value.

    Long names must be written in full, so no abbreviation can stand for an option that is not listed.
    """

    short: str = ""
    long: str = ""
    advice: str = "Leave it out."

    def read(self, program: str, arguments: list[str]) -> Arguments:
        found = Arguments()
        rest = iter(arguments)
        for argument in rest:
            if argument == "-" or not argument.startswith("-"):
                found.operands.append(argument)
                continue
            found.mixed |= bool(found.operands)
            if argument == "--":
                found.operands += rest
            elif argument.startswith("--"):
                found.options.append(self._long(program, argument, rest))
            else:
                found.options += self._cluster(program, argument, rest)
        return found

    def _long(self, program: str, argument: str, rest: Iterator[str]) -> tuple[str, str]:
        name, equals, value = argument[2:].partition("=")
        if f"{name}=" in self.long.split():
            return name, value if equals else self._value(program, name, rest)
        if name not in self.long.split():
            raise self._refusal(program, f"--{name}")
        return name, value

    def _cluster(self, program: str, argument: str, rest: Iterator[str]) -> Iterator[tuple[str, str]]:
        for end, letter in enumerate(argument[1:], start=2):
            if letter == ":" or letter not in self.short:
                raise self._refusal(program, f"-{letter}")
            if f"{letter}:" in self.short:
                yield letter, argument[end:] or self._value(program, letter, rest)
                return
            yield letter, ""

    def _value(self, program: str, name: str, rest: Iterator[str]) -> str:
        value = next(rest, "")
        # Where another build of the program takes no value here, this would be an option.
        if re.match(r"-\D", value) and name not in ("e", "regexp"):
            raise self._refusal(program, value)
        return value

    def _refusal(self, program: str, option: str) -> Refusal:
        return Refusal(f"`{program} {one_line(option, 60)}` is not allowed. {self.advice}")


def operands_of(arguments: list[str], valued: Container[str] = ()) -> list[str]:
    """A best guess for any program: the words that are neither options nor the values of those `valued`."""
    operands: list[str] = []
    rest = iter(arguments)
    for argument in rest:
        if argument == "--":
            operands += rest
        elif argument in valued:
            next(rest, None)
        elif not argument.startswith("-"):
            operands.append(argument)
    return operands


def values_of(arguments: list[str], *names: str) -> list[str]:
    """A best guess for any program: what follows one of these options, as the next word or after `=`."""
    apart = [value for name, value in pairwise(arguments) if name in names]
    joined = (argument.partition("=") for argument in arguments)
    return apart + [value for name, equals, value in joined if equals and name in names]
