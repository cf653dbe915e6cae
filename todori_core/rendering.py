"""The jinja2 templates in templates/."""

import os
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from todori_core.text import fenced, one_line

if TYPE_CHECKING:
    from jinja2 import BytecodeCache, Environment

_PACKAGE = os.path.dirname(__file__)


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(**values).strip() + "\n"


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

    environment = Environment(
        loader=FileSystemLoader(os.path.join(_PACKAGE, "templates")),
        bytecode_cache=_compiled_templates(),
        autoescape=select_autoescape(["html.j2"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(fenced=fenced, one_line=one_line)
    return environment


def _compiled_templates() -> "BytecodeCache":
    """They are code, so they lie beside Todori's own compiled code, and not where a check could write."""
    from jinja2.bccache import Bucket, FileSystemBytecodeCache

    class Cache(FileSystemBytecodeCache):
        def dump_bytecode(self, bucket: Bucket) -> None:
            with suppress(OSError):  # as in the sandbox
                super().dump_bytecode(bucket)

    return Cache(os.path.join(_PACKAGE, "__pycache__"))
