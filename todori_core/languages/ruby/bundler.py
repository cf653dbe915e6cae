"""Bundler: what a Gemfile or a gemspec declares. Both are programs, so they are read and never run."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tree_sitter import Node

from todori_core.languages.dependencies import INDEX, Dependency, InstallStep, existing_files, folders_up_from
from todori_core.languages.ruby.source import arguments_of, called_name, parse_ruby, text_value
from todori_core.languages.syntax import ancestors, field_text, text_of, tokens_of, walk

GEMFILES = ("Gemfile", "gems.rb")
_DECLARATIONS = ("gem", "plugin", "add_dependency", "add_runtime_dependency", "add_development_dependency")
_SOURCES = ("git", "github", "gitlab", "bitbucket", "gist", "path", "source")
_USUAL_SOURCE = "rubygems.org"


def is_manifest(path: str) -> bool:
    return path.rpartition("/")[2] in GEMFILES or path.endswith(".gemspec")


def read_dependencies(text: str) -> Iterator[Dependency]:
    root = parse_ruby(text.encode())
    if root.has_error:
        raise ValueError("not Ruby")
    for call in walk(root):
        name, arguments = called_name(call), arguments_of(call)
        if not arguments:
            continue
        first, terms = text_value(arguments[0]), " ".join(tokens_of(call))
        if name in _DECLARATIONS and "#{" in first:  # the name is computed, by code that may lie anywhere
            yield Dependency(first, f"computed in `{' '.join(text_of(_statement_of(call)).split())}`", terms)
        elif name in _DECLARATIONS:
            yield Dependency(first, _source_of(call), terms)
        elif name == "source" and first.partition("://")[2].rstrip("/") != _USUAL_SOURCE:
            yield Dependency(INDEX, first)
        elif name in ("eval_gemfile", "git_source", "instance_eval", "eval"):
            yield Dependency(first, name, terms)
        elif name == "gemspec":
            yield Dependency("", "", terms)


def gems_named_in(text: str) -> set[str]:
    with suppress(ValueError):
        return {dependency.name for dependency in read_dependencies(text)}
    return set()


def install_steps(root: Path, manifest: Path) -> list[InstallStep]:
    """`bundle install` moves no locked gem that it need not."""
    for folder in folders_up_from(root, manifest):
        if existing_files(folder, GEMFILES):
            return [InstallStep(["bundle", "install"], folder)]
    return []


def _source_of(call: Node) -> str:
    """From its own options, or from a block around it, as in `git "…" do`."""
    for pair in arguments_of(call):
        key, value = field_text(pair, "key").strip(":\"'"), pair.child_by_field_name("value")
        if pair.type == "pair" and key in _SOURCES and value:
            return text_value(value)
    for above in ancestors(call):
        if called_name(above) in _SOURCES and arguments_of(above):
            return text_value(arguments_of(above)[0])
    return ""


def _statement_of(node: Node) -> Node:
    loops = [above for above in ancestors(node) if called_name(above).startswith("each")]
    return loops[-1] if loops else node
