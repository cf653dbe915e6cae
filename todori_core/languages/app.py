"""The description of a web application that Todori can start."""

from dataclasses import dataclass


@dataclass(frozen=True)
class App:
    folder: str
    framework: str  # empty if it is not known
    command: str  # serves it on $HOST and $PORT
    missing: str = ""  # what is not installed, and how to mend that
